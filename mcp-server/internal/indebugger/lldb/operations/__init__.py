"""What the sidecar may ask."""
