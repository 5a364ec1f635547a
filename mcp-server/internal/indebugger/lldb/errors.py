"""The failures that are answers: each carries a one-line cause for the reader."""


class ExpressionError(Exception):
    """An expression has no value."""


class Unreadable(ExpressionError):
    """Memory cannot be read."""

    def __init__(self, address: int) -> None:
        super().__init__(f"cannot read memory at {address:#x}")


class Corrupt(ExpressionError):
    """A value breaks its type's invariants: it is uninitialised, freed or overwritten."""


class UnknownLayout(ExpressionError):
    """A library type is not laid out as its decoder expects."""
