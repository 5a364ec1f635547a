"""Decides hits inside the program. A gate only filters and records: what it cannot decide goes to the breakpoint.

control/gating.py imports this once a place proves hot, and is the only way in.
"""
