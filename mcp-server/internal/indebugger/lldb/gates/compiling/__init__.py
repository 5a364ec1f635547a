"""Turns an expression into terms. Each has the evaluator's result, or gives up, as it must wherever the evaluator would fail."""
