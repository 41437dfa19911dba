"""Tiles, UB layouts and workspace of top-k's kernels. Each function raises a TilingError if its kernel cannot fit."""
