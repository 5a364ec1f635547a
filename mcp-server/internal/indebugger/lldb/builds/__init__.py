"""How the code of a frame was built: from which text, how optimised, and with what debug information."""
