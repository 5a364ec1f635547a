"""The parser and the evaluator."""
