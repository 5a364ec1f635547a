# The parts of LLDB's Python module that the script uses.
# A C string that LLDB lacks is None. An object that it lacks is an invalid one, and never None.
from ._control import *  # noqa: F403
from ._values import *  # noqa: F403
