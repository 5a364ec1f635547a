"""What differs by processor and system. To add one, subclass Processor or System in a new file, and list it in registry.py."""
