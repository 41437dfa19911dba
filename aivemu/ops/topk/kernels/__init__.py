"""Top-k's kernels. They work on radix keys, made so that the best element has the least key."""
