"""What the sidecar may ask. contract.py is generated from the Go types, and dispatch.py lists the handlers."""
