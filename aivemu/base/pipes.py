"""The four pipes of a vector core."""

S, V, MTE2, MTE3 = PIPES = (0, 1, 2, 3)
PIPE_NAMES = ("S", "V", "MTE2", "MTE3")
