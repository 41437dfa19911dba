"""The operators, by their packages in `aivemu.ops`. It imports nothing, so `import aivemu` can read it."""

NAMES: tuple[str, ...] = (
    "neg",
    "unique",
    "unique_consecutive",
    "sort",
    "kthvalue",
    "topk",
    "median",
)
