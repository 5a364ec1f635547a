"""What differs by processor and system. To add a processor, subclass Processor in a new file, and list it in registry.py."""
