# The same program as forger.c and forger.go.
import os
import sys
import threading

forged = "\nFORGED\rFORGED\x1b[1GFORGED\u2028FORGED\x85FORGED\vFORGED"


class Forger:
    def __repr__(self):
        return forged


def visit(text):
    print(f"[{text}] {text[0]}")  # @mark:visit


def forge(held):
    threading.current_thread().name = forged
    print(held)
    raise ValueError(forged)


visit("plain")
visit(sys.argv[1])
visit(os.environ["ODD"])
forge.__code__ = forge.__code__.replace(co_name="forge" + forged)
forge(Forger())
