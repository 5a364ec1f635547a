"""Reading and rendering values."""
