// Uses much of the language, and neither the clock nor sort, which picks its pivots by chance.
/* global Duktape, CBOR */
/* eslint eqeqeq: off -- loose equality is a part of the language too */
function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
function Point(x, y) { this.x = x; this.y = y; }
Point.prototype.norm = function () { return Math.sqrt(this.x * this.x + this.y * this.y); };
var out = [];
var order = JSON.parse('{"id": 7, "price": 12.625, "tags": ["t\\u00e9a", null, true], "deep": {"n": -1e3}}');
out.push(JSON.stringify(order, null, 1), Object.keys(order).join());
out.push('the quick brown fox'.replace(/(\w+) (b\w+)/g, '$2 $1').toUpperCase().split(' ').reverse().join('-'));
out.push('  padded '.trim().substring(1, 4), 'abcabc'.lastIndexOf('b'), 'x'.charCodeAt(0), encodeURIComponent('é &'));
out.push([1.5, -2e10, fib(7)].reduce(function (a, b) { return a + b; }).toFixed(2), (255).toString(16), parseInt('0x1f'), 7 % 3, 1 << 4, 0.1 + 0.2);
var list = [1, 2, 3, 4, 5];
list.splice(1, 2, 'a', 'b', 'c');
out.push(list.slice(-3).concat([6]).map(function (each, i) { return each + i; }), list.indexOf(4), list.shift(), list.length);
out.push(new Date(86400000 * 365.25).toISOString(), Duktape.enc('base64', new Uint8Array([1, 2, 250])), new Point(3, 4).norm());
try { null.x; } catch (e) { out.push(e.name); } finally { out.push('done'); }
for (var key in { a: 1, b: 2 }) { switch (key) { case 'a': out.push(typeof key); break; default: out.push(key == 'b' && 1 < 2); } }
out.push(CBOR.decode(CBOR.encode(order)).price);
out.join('\n');
