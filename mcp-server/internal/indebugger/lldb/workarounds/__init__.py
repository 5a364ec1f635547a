"""Repairs for faults in LLDB and its adapters.

Each module names the versions in which its fault was seen, and the test that fails once the fault is gone.
Those tests are in e2e/workarounds_test.go. A fault that is a race has none, as no test could show that it is gone.
"""
