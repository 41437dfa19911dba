"""pyasc's `asc.runtime`."""
