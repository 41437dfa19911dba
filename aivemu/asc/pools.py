"""Two more ways to hand out the UB: pools that share space, and a bare bump allocator."""

from __future__ import annotations

from typing import Any

from aivemu.asc.enums import Hardware, TPosition
from aivemu.asc.queues import Allotter
from aivemu.asc.tensors import LocalTensor, require_ub_position
from aivemu.base.arith import align_up
from aivemu.base.dtypes import DType
from aivemu.base.errors import UnsupportedError, UsageError
from aivemu.base.pipes import S
from aivemu.core.instruction import Instruction, issue
from aivemu.core.operands import Home

__all__ = ["LocalMemAllocator", "TBufPool"]


class TBufPool(Allotter):
    """A part of the UB, or of another pool, from which queues and buffers take their space."""

    def __init__(self, pos: TPosition = TPosition.VECIN, buf_id_size: int = 4) -> None:
        super().__init__()
        require_ub_position(pos)
        self._most_buffers = buf_id_size
        self._space: Home | None = None
        self._used = self._buffers = 0

    def init_buf_pool(self, buf_pool: TBufPool, len: int = 0, share_buf: TBufPool | None = None) -> None:
        buf_pool.place(self, len, share_buf)

    def place(self, parent: Allotter, nbytes: int, shared: TBufPool | None) -> None:
        """Take `nbytes` from the parent, or lie on top of the pool `shared`."""
        op = issue("init_buf_pool", S)
        nbytes = align_up(op.integer(nbytes, "a pool's size"))
        self._space = parent.take(op, nbytes) if shared is None else shared._part(op, 0, nbytes)
        self._used = self._buffers = 0

    def take(self, op: Instruction, nbytes: int) -> Home:
        self._buffers += op.name != "init_buf_pool"
        if self._buffers > self._most_buffers:
            message = f"a TBufPool that was declared for {self._most_buffers} buffers is asked for more"
            op.report("queue-misuse", message, "raise its buf_id_size.")
        self._used += nbytes
        return self._part(op, self._used - nbytes, nbytes)

    def _part(self, op: Instruction, start: int, nbytes: int) -> Home:
        if self._space is None:
            raise UsageError("this TBufPool has no space yet: call pipe.init_buf_pool(pool, bytes) first")
        lo, size = self._space.lo, self._space.hi - self._space.lo
        if start + nbytes > size:
            message = f"{start + nbytes} bytes are taken from a TBufPool that has {size}"
            op.report("ub-overflow", message, "make the pool larger in init_buf_pool.")
        return op.block.claim_ub(lo + start, lo + start + nbytes, op.line)

    def reset(self) -> None:
        """Finish with the pool, before one that shares its space is used. Its queues keep their buffers."""
        for queue in self._queues:
            queue.free_all_event()
        self._used = self._buffers = 0


class LocalMemAllocator:
    """Places tensors one after another from the start of the UB. It knows nothing of a `TPipe`'s buffers."""

    def __init__(self, hard: Hardware = Hardware.UB) -> None:
        if hard != Hardware.UB:
            raise UnsupportedError(f"{Hardware(hard).name} is not the UB: the cube unit's buffers are not emulated")
        self._next = 0

    def get_cur_addr(self) -> int:
        return self._next

    def alloc(self, pos: TPosition, data_type: DType, tile_size: Any) -> LocalTensor:
        tensor = LocalTensor(data_type, pos, self._next, tile_size)
        self._next += align_up(tensor.get_length())
        return tensor
