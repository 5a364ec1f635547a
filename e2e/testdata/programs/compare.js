// The same program as compare.py and compare.go: a matches b in passes 3, 13, 23 and so on.
function compare(n, a, b) {
  return n + a - b; // @mark:compare
}

const passes = 100;
for (let turn = 0; turn < passes; turn++) {
  compare(turn, turn % 10, 3);
}
