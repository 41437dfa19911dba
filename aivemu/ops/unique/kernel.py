"""Values-only Unique in one launch: sort, meet, dedup."""

from __future__ import annotations

import aivemu.asc as asc
from aivemu.ops.shared.rows import SortMemory, SortPhase
from aivemu.ops.shared.tiles import Stage
from aivemu.ops.unique_consecutive.dedup import DedupMemory, DedupPhase

_SORT_PER_CENT = 85


@asc.jit(auto_sync=False)
def unique(
    x: asc.GlobalAddress,
    values: asc.GlobalAddress,
    shape: asc.GlobalAddress,
    workspace: asc.GlobalAddress,
    sort: SortPhase,
    dedup: DedupPhase,
) -> None:
    pipe = asc.TPipe()
    ordered, out = workspace.region("sorted values", x.dtype), asc.GlobalTensor(values)
    # The output is not needed until the dedup, so the sort borrows it as its spare array.
    sort.run(SortMemory(asc.GlobalTensor(x), ordered, workspace, spare=out, stage=Stage(0, _SORT_PER_CENT)), pipe)
    # After this barrier the whole sorted sequence is visible, and the UB and the sort's scratch are free for reuse.
    asc.sync_all()
    pipe.reset()
    dedup.run(DedupMemory(ordered, out, asc.GlobalTensor(shape), workspace, stage=Stage(_SORT_PER_CENT)), pipe)
