"""The device: its pool of core processes, the hub that serves them, launches and their reports."""
