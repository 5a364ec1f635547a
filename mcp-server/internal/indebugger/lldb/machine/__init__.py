"""What differs by processor and system."""
