"""Global memory: shared arenas, allocation, guard zones, and the words that cores coordinate through."""
