"""Records a run's calls, lines or allocations. The sidecar makes the probes' machine code, and reads what they write."""
