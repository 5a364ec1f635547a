# The same program as tally.c and tally.go. The first argument chooses how it ends.
import os
import sys
import time


class Tally:
    def __init__(self):
        self.sum = 0
        self.last = 0


limit = 10
squares = [i * i for i in range(5000)]


def twice(n):
    return n * 2


def count(tally, passes):
    for i in range(passes):
        tally.sum += i  # @mark:body
        tally.last = i  # @mark:last
    return tally.sum  # @mark:done


def fail(attempts):
    nothing = None
    nothing.value = attempts  # @mark:crash


def main():
    tally = Tally()
    result = count(tally, limit)  # @mark:call
    print("result", twice(result))  # @mark:print
    for argument in sys.argv[2:]:
        print(f"[{argument}]")
    print(f"ODD={os.getenv('ODD')} KEPT={os.getenv('KEPT')}", file=sys.stderr)
    if sys.argv[1] == "ask":
        print("got", input())
    if sys.argv[1] == "crash":
        fail(4)
    while sys.argv[1] == "wait":
        time.sleep(0.001)  # @mark:wait
    sys.exit(3)


main()
