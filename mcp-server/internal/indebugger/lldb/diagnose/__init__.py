"""Crashes, panics, exceptions and locks."""
