"""The checkers, as state machines: events in, findings out. No processes and no I/O."""
