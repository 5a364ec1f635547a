"""Holds a flooded terminal as often as it can, and prints how many lines came through: hold_terminal.py PACKAGE LINES."""
import contextlib
import os
import subprocess
import sys
import threading
import types

sys.modules["lldb"] = types.ModuleType("lldb")
sys.path.append(sys.argv[1])
import pacing  # noqa: E402

ours, theirs = os.openpty()
flood = f"import os\nfor _ in range({sys.argv[2]}): os.write(1, b'line\\n')"
program = subprocess.Popen([sys.executable, "-c", flood], stdout=theirs)


def hold_until_exit():
    while program.poll() is None:
        pacing._hold(os.ttyname(theirs), 0)
    os.close(theirs)


threading.Thread(target=hold_until_exit).start()
lines = 0
with contextlib.suppress(OSError):  # how a terminal ends
    while True:
        lines += os.read(ours, 1 << 16).count(b"\n")
print(lines)
