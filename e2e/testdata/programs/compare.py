# The same program as compare.go and compare.js: a matches b in passes 3, 13, 23 and so on.
import math


def compare(n, a, b):
    return math.fabs(a - b) + n  # @mark:compare


for turn in range(100):
    compare(turn, turn % 10 * 0.1, 0.3)
