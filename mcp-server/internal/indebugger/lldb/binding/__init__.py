"""Where a breakpoint on a function's name belongs, or why it has no place."""
