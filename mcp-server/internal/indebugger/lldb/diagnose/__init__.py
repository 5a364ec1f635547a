"""Crashes, panics, exceptions, locks, and the writes that led to a value.

Patterns here stay uncompiled until they are used: every launch imports these modules, and few need them.
"""
