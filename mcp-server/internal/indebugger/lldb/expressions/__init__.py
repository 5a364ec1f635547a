"""Expressions, the same on every adapter and in every language. expressions.py is the way in.

Text becomes tokens, and the parser makes them a tree of the nodes in syntax.py, with no debugger involved. The
evaluator walks that tree in a frame, and leaves the work on values to access, methods, operators, comparison and
assignment. Only what needs a compiler or the program's own code goes to LLDB, through native.py.
"""
