// Runs a little of everything in Duktape: compiler, executor, JSON, regular expressions and the collector.
#include <stdio.h>

#include "duktape.h"

static const char script[] =
    "function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }\n"
    "var order = JSON.parse('{\"id\": 7, \"price\": 12.625, \"tags\": [\"t\\u00e9a\", null, true]}');\n"
    "order.words = 'the quick brown fox'.replace(/(\\w+) (b\\w+)/g, '$2 $1').split(' ').sort();\n"
    "order.when = new Date(86400000 * 365.25).toISOString();\n"
    "order.bytes = Duktape.enc('base64', new Uint8Array([1, 2, 250]));\n"
    "try { null.x; } catch (e) { order.error = e.name; }\n"
    "order.sum = [1.5, -2e10, fib(6)].reduce(function (a, b) { return a + b; }).toFixed(2);\n"
    "CBOR.decode(CBOR.encode(order));\n"
    "JSON.stringify(order, null, 1);\n";

// An argument is a script to run instead.
int main(int argc, char **argv) {
    duk_context *context = duk_create_heap_default();
    int failed = duk_peval_string(context, argc > 1 ? argv[1] : script);
    puts(duk_safe_to_string(context, -1));
    duk_gc(context, 0);
    duk_destroy_heap(context);
    return failed;
}
