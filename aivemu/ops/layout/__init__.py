"""Steps that any operator can put around its own kernels: copies between views, transposes, casts and fills.

Each function adds launches only where the tensors need them.
"""

from aivemu.ops.layout.plan import contiguous, copy, fill, iota, rows, staged

__all__ = ["contiguous", "copy", "fill", "iota", "rows", "staged"]
