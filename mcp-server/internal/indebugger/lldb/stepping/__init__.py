"""Makes the agent's steps end where they should.

LLDB makes a step while it can. Where it would lose its way, we put breakpoints wherever the step may end, and continue.
"""
