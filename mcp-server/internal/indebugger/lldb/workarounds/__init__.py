"""Repairs for faults in LLDB and its adapters."""
