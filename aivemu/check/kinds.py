"""Kinds of memory access, and which of them conflict."""

from __future__ import annotations

from aivemu.base.dtypes import DTYPES, DType

READ, SYNC_READ, AREA_READ, WRITE, SYNC_WRITE, ATOMIC = range(6)
"""AREA_READ is a sync primitive relying on its zeroed GM area. Each (operation, dtype) is a kind from ATOMIC on."""

ATOMIC_OPERATIONS = ("add", "max", "min")
_COUNT = ATOMIC + len(ATOMIC_OPERATIONS) * len(DTYPES)


def atomic_kind(operation: str, dtype: DType) -> int:
    return ATOMIC + ATOMIC_OPERATIONS.index(operation) * len(DTYPES) + DTYPES.index(dtype)


def conflict_across_cores(first: int, second: int) -> bool:
    if max(first, second) < WRITE or {first, second} <= {SYNC_READ, SYNC_WRITE}:
        return False
    return not first == second >= ATOMIC


# Two publications of one core to the same words do conflict: the older might land last.
CONFLICTS_IN_CORE = tuple(
    frozenset(
        second for second in range(_COUNT) if conflict_across_cores(first, second) or first == second == SYNC_WRITE
    )
    for first in range(_COUNT)
)


def action(kind: int) -> str:
    return ("read", "poll", "sync", "write", "publish", "atomic")[min(kind, ATOMIC)]


def verb(kind: int) -> str:
    return ("reads", "polls", "syncs on", "writes", "publishes", "atomically updates")[min(kind, ATOMIC)]


def gerund(kind: int) -> str:
    return ("reading", "polling", "syncing on", "writing", "publishing", "atomically updating")[min(kind, ATOMIC)]
