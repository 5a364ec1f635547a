"""Has gdbserver report a hit at its breakpoint's address.

On x86 the processor stops one byte further. gdbserver moves it back only for a debugger that offers `swbreak`, and LLDB
neither offers that nor moves it. The program would go on from the middle of an instruction.

For LLDB before 20. Test: TestOlderLLDBDAP/remote.
"""
from __future__ import annotations

import re

_FEATURES = re.compile(rb"\$(qSupported:[^#]*)#[0-9a-f]{2}")


def offer_swbreak(packets: bytes) -> bytes:
    def amended(found: re.Match[bytes]) -> bytes:
        text = found[1] if b"swbreak+" in found[1] else found[1] + b";swbreak+"
        return b"$%s#%02x" % (text, sum(text) % 256)

    return _FEATURES.sub(amended, packets)
