"""Crashes, panics, exceptions, locks, and the writes that led to a value."""
