"""Runs a little of everything in CPython: compiler, containers, numbers, text and the collector."""
import gc
import marshal

code = compile("def squares(n):\n    return {i: i ** 2.5 for i in range(n) if i % 3}\n", "<driver>", "exec")
names = {}
exec(marshal.loads(marshal.dumps(code)), names)
words = sorted("the quick brown fox t\u00e9a".split(), key=len)
print(names["squares"](9), set(words), divmod(7 ** 40, 10 ** 12), f"{1234.5:>12,.2f}", "-".join(words).encode().replace(b"o", b"0"))
try:
    int("x")
except ValueError as error:
    print(repr(error))
gc.collect()
