"""Expressions, the same on every adapter and in every language. expressions.py is the way in.

Text becomes tokens, and the parser makes them a tree of the nodes in syntax.py, with no debugger involved. The
evaluator walks that tree in a frame, and leaves the work on values to access, methods, operators, comparison and
assignment.

Where the program's own code decides, overloaded.py and invoking.py find the function from its DWARF, and calls.py has
LLDB call its address. Only what has no such entry is handed to LLDB's compiler by name, through native.py.
"""
