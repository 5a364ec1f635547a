"""Reads DWARF debug information, for what LLDB's API loses.

LLDB turns every type into a C++ one. On the way it cuts Rust's enum tags to 32 bits, renames integers and pointers,
forgets the bounds of variable-length arrays, and drops members that it cannot convert. So LLDB finds a variable and its
place, and its type is read here.

reader.py and expressions.py need no debugger. lookup.py finds the entry of something that LLDB has found.
"""
