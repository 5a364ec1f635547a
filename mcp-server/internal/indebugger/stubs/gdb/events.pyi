from collections.abc import Callable

from . import Event

class _Registry:
    def connect(self, handler: Callable[[Event], object], /) -> None: ...
    def disconnect(self, handler: Callable[[Event], object], /) -> None: ...

cont: _Registry
inferior_call: _Registry
memory_changed: _Registry
register_changed: _Registry
stop: _Registry
