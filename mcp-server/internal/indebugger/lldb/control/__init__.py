"""Breakpoints, their rules, pausing, and the causes of a stop."""
