"""Sort's kernel: one of the shared schedules, with its spare arrays in the workspace."""

from __future__ import annotations

import aivemu.asc as asc
from aivemu.ops.shared.rows import SortMemory, SortPhase


@asc.jit(auto_sync=False)
def sort(
    x: asc.GlobalAddress,
    values: asc.GlobalAddress,
    indices: asc.GlobalAddress | None,
    workspace: asc.GlobalAddress,
    phase: SortPhase,
    alternates: asc.ConstExpr[bool],
) -> None:
    memory = SortMemory(
        source=asc.GlobalTensor(x),
        values=asc.GlobalTensor(values),
        workspace=workspace,
        spare=workspace.region("spare values", x.dtype) if alternates else None,
        indices=None if indices is None else asc.GlobalTensor(indices),
        spare_indices=workspace.region("spare indices", indices.dtype) if alternates and indices is not None else None,
    )
    phase.run(memory, asc.TPipe())
