"""`TPipe`, which hands out the UB, and the queues that order the pipes which share a buffer."""

from __future__ import annotations

from collections import deque
from typing import Any

from aivemu.asc.enums import HardEvent, TPosition
from aivemu.asc.tensors import LocalTensor, require_ub_position
from aivemu.base import dtypes
from aivemu.base.arith import align_up
from aivemu.base.errors import UnsupportedError, UsageError
from aivemu.base.findings import Line
from aivemu.base.pipes import MTE2, MTE3, S, V
from aivemu.core.instruction import Instruction, issue
from aivemu.core.operands import Home
from aivemu.core.ordering import Token
from aivemu.core.running import current_block

__all__ = ["TBuf", "TPipe", "TQue", "TQueBind", "get_tpipe_ptr"]

_GM, _IN, _OUT, _CALC = TPosition.GM, TPosition.VECIN, TPosition.VECOUT, TPosition.VECCALC
_PIPES = {(_GM, _IN): (MTE2, V), (_OUT, _GM): (V, MTE3), (_IN, _OUT): (MTE2, MTE3), (_OUT, _IN): (MTE3, MTE2)}
"""The producer and the consumer of each path. Any other path is V to V."""
_PATHS = {_IN: (_GM, _IN), _OUT: (_OUT, _GM), _CALC: (_CALC, _CALC)}


def _path(src: Any, dst: Any) -> tuple[int, int]:
    for position in (src, dst):
        if position != _GM:
            require_ub_position(position)
    return _PIPES.get(_PATHS[src] if src == dst else (src, dst), (V, V))


class TQueBind:
    """enque and deque order the producer before the consumer; free and alloc order them the other way."""

    def __init__(self, src: Any = _IN, dst: Any = _IN, depth: int = 0, mask: int = 0) -> None:
        self._producer, self._consumer = _path(src, dst)
        self._position = dst if src == _GM else src
        self._depth = int(depth)
        self._idle: deque[tuple[Home, Token | None]] = deque()
        self._held: dict[Home, Line] = {}
        self._queued: deque[tuple[LocalTensor, Token, int]] = deque()
        self._has_buffers = False

    def attach(self, buffers: list[Home]) -> None:
        """Take these buffers, in place of any earlier ones."""
        self.check_for_leaks()
        if not self._has_buffers:
            current_block().exit_checks.append(self.check_for_leaks)
        self._idle = deque((home, None) for home in buffers)
        self._has_buffers = True

    def check_for_leaks(self) -> None:
        block = current_block()
        for line in self._held.values():
            message = f"on core {block.index}, a tensor that was allocated from a queue is never freed"
            cure = "call free_tensor after its last use; its event would leak into the next kernel."
            block.report("queue-misuse", message, block.site(line, "alloc"), help=cure)
        self._held.clear()
        self._queued.clear()

    def _misuse(self, op: Instruction, message: str, cure: str, fatal: bool = False) -> None:
        op.report("queue-misuse", f"on core {op.block.index}, {message}", cure, fatal)

    def _wait(self, op: Instruction, pipe: int, token: Token) -> None:
        if not op.block.drops("queue", op.line) and not op.block.insert_sync:
            op.block.ordering.acquire(pipe, token)

    def alloc_tensor(self, dtype: Any = None, tensor: LocalTensor | None = None) -> LocalTensor:
        op = issue("alloc_tensor", S)
        if not self._idle and self._held:
            sites = [op.block.site(line, "holds") for line in dict.fromkeys(self._held.values())]
            message = f"core {op.block.index} waits for ever in alloc_tensor: all {len(self._held)} buffers are in use"
            cure = "call free_tensor first, or give the queue more buffers in init_buffer."
            op.block.report("deadlock", message, op.block.site(op.line, "waits"), *sites, help=cure, fatal=True)
        if not self._idle or self._idle[0][0].lo == self._idle[0][0].hi:
            cure = "call pipe.init_buffer(queue, count, bytes) first, with neither of them 0."
            self._misuse(op, "alloc_tensor is called on a queue whose buffers have no space", cure, fatal=True)
        buffer, token = self._idle.popleft()
        if token is not None:
            self._wait(op, self._producer, token)
        # Each loan has a home of its own, so that a view kept past free_tensor is recognised.
        home = Home(buffer.bank, buffer.lo, buffer.hi)
        home.position = self._position
        self._held[home] = op.line
        return _hand_out(home, home.lo, dtype if tensor is None else tensor)

    def enque(self, tensor: LocalTensor, src_user_pos: Any = None, dst_user_pos: Any = None) -> bool:
        op = issue("enque", S)
        if not self._owns(op, tensor):
            return False
        if any(queued.home is tensor.home for queued, _, _ in self._queued):
            self._misuse(op, "a tensor that is already in the queue is enqueued again", "deque it first.")
            return False
        if len(self._queued) >= max(self._depth, 1) and self._depth:
            cure = "deque first, or make the queue's depth as large as the number of enques in a row."
            self._misuse(op, f"enque is called on a full queue of depth {self._depth}", cure)
        pipes = (self._producer, self._consumer) if src_user_pos is None else _path(src_user_pos, dst_user_pos)
        self._queued.append((tensor, op.block.ordering.release(pipes[0]), pipes[1]))
        return True

    def deque(
        self, dtype: Any = None, src_user_pos: Any = None, dst_user_pos: Any = None, tensor: LocalTensor | None = None
    ) -> LocalTensor:
        op = issue("deque", S)
        if not self._queued:
            self._misuse(op, "deque is called on an empty queue", "enque a tensor first.", fatal=True)
        queued, token, consumer = self._queued.popleft()
        self._wait(op, consumer, token)
        return _hand_out(queued.home, queued.home.lo, (dtype or queued.dtype) if tensor is None else tensor)

    def free_tensor(self, tensor: LocalTensor) -> None:
        op = issue("free_tensor", S)
        if not self._owns(op, tensor):
            return
        home = tensor.home
        if any(queued.home is home for queued, _, _ in self._queued):
            self._misuse(op, "a tensor is freed while it is still in the queue", "deque it first.")
            self._queued = deque(entry for entry in self._queued if entry[0].home is not home)
        del self._held[home]
        home.freed = op.line
        self._idle.append((home, op.block.ordering.release(self._consumer)))

    def _owns(self, op: Instruction, tensor: LocalTensor) -> bool:
        if not isinstance(tensor, LocalTensor):
            raise UsageError(f"{op.name} takes a tensor from alloc_tensor or deque, not {type(tensor).__name__}")
        if tensor.home not in self._held:
            what = "has been freed already" if tensor.home.freed else "did not come from this queue"
            cure = "pass each tensor to the queue that it came from, and free it once."
            self._misuse(op, f"{op.name} is given a tensor that {what}", cure, fatal=not tensor.home.freed)
        return tensor.home in self._held

    def free_all_event(self) -> None:
        op = issue("free_all_event", S)
        for _, token in self._idle:
            if token is not None:
                self._wait(op, self._producer, token)

    def init_buf_handle(self, *args: Any, **named: Any) -> None:
        raise UnsupportedError("buffer handles belong to custom C++ pools, which are not emulated: use asc.TBufPool")

    init_start_buf_handle = init_buf_handle

    def get_tensor_count_in_que(self) -> int:
        return len(self._queued)

    def has_tensor_in_que(self) -> bool:
        return bool(self._queued)

    def has_idle_buffer(self) -> bool:
        return bool(self._idle)

    def vacant_in_que(self) -> bool:
        return len(self._queued) < self._depth


def _hand_out(home: Home, address: int, dtype_or_tensor: Any) -> LocalTensor:
    """A new tensor of a dtype, or for the in-place forms the caller's own."""
    if isinstance(dtype_or_tensor, LocalTensor):
        dtype_or_tensor.home, dtype_or_tensor.address = home, address
        return dtype_or_tensor
    return LocalTensor.at(home, address, dtypes.as_dtype(dtype_or_tensor))


class TQue(TQueBind):
    def __init__(self, pos: Any = _IN, depth: int = 1, mask: int = 0) -> None:
        super().__init__(require_ub_position(pos), pos, depth)


class TBuf(TQueBind):
    """Plain UB space. It orders nothing."""

    def __init__(self, pos: Any = _CALC) -> None:
        super().__init__(require_ub_position(pos), pos)
        self._home: Home | None = None

    def attach(self, buffers: list[Home]) -> None:
        self._home = buffers[0]
        self._home.position = self._position

    def get(self, dtype: Any, len: int | None = None, shape: Any = None) -> LocalTensor:
        return self.get_with_offset(len, 0, dtype)

    def get_with_offset(self, size: int | None, buf_offset: int, dtype: Any) -> LocalTensor:
        op, home = issue("get", S), self._home
        if home is None or home.lo == home.hi:
            self._misuse(op, "get is called on a TBuf that has no space", "call pipe.init_buffer(buf, bytes).", True)
            raise AssertionError
        tensor = _hand_out(home, home.lo + op.integer(buf_offset, "buf_offset"), dtype)
        if size is not None:
            tensor.set_size(size)
        return tensor

    def alloc_tensor(self, dtype: Any = None, tensor: LocalTensor | None = None) -> LocalTensor:
        return self.get(dtype if tensor is None else tensor)

    def free_tensor(self, tensor: LocalTensor) -> None:
        """A TBuf's space is never given back."""


class Allotter:
    """`init_buffer`, for anything that can hand out UB space."""

    def __init__(self) -> None:
        self._queues: list[TQueBind] = []

    def take(self, op: Instruction, nbytes: int) -> Home:
        return op.block.allocate_ub(nbytes, op.line)

    def init_buffer(self, que: Any = None, num: int = 0, len: int | None = None, buf: TBuf | None = None) -> None:
        """`init_buffer(queue, count, bytes)`, or `init_buffer(buf, bytes)`. Sizes are rounded up to 32 bytes."""
        op, target = issue("init_buffer", S), que if buf is None else buf
        if not isinstance(target, TQueBind) or (len is None and not isinstance(target, TBuf)):
            raise UsageError("call init_buffer(queue, count, bytes) for a TQue, or init_buffer(buf, bytes) for a TBuf")
        count, nbytes = (1, num if len is None else len) if isinstance(target, TBuf) else (num, len)
        nbytes = align_up(op.integer(nbytes, "a buffer's size"))
        target.attach([self.take(op, nbytes) for _ in range(op.integer(count, "the number of buffers", most=255))])
        self._queues.append(target)

    def buffer(self, dtype: Any, count: int) -> LocalTensor:
        """Extension: a TBuf of `count` elements, and its tensor, in one step."""
        op, dtype = issue("buffer", S), dtypes.as_dtype(dtype)
        home = self.take(op, align_up(op.integer(count, "count") * dtype.itemsize))
        return LocalTensor.at(home, home.lo, dtype)

    def release_queues(self) -> None:
        """Wait for what the queues' last frees released. That is no barrier: other work may still be running."""
        while self._queues:
            queue = self._queues.pop()
            if not isinstance(queue, TBuf):
                queue.free_all_event()
                queue.attach([])


class TPipe(Allotter):
    def __init__(self) -> None:
        super().__init__()
        self._event_ids: set[tuple[int, int]] = set()
        current_block().registers["tpipe"] = self

    def reset(self) -> None:
        """Hand the UB out again from its start."""
        self.release_queues()
        self._event_ids.clear()
        current_block().ub_next = 0

    def init(self) -> None:
        self.reset()

    def destroy(self) -> None:
        self.reset()
        current_block().ordering.drain()

    def init_buf_pool(self, buf_pool: Any, len: int = 0, share_buf: Any = None) -> None:
        buf_pool.place(self, len, share_buf)

    def get_base_addr(self, logic_pos: Any = None) -> int:
        return 0

    def fetch_event_id(self, event: HardEvent = HardEvent.V_S) -> int:
        """The lowest id that has not been allocated."""
        op = issue("fetch_event_id", S)
        free = [number for number in range(op.soc.usable_event_ids) if (event, number) not in self._event_ids]
        if not free:
            message = f"all {op.soc.usable_event_ids} ids of event {HardEvent(event).name} are in use"
            op.report("flag-misuse", message, "call release_event_id for those that are done with.", fatal=True)
        return free[0]

    def alloc_event_id(self, event: HardEvent = HardEvent.V_S) -> int:
        number = self.fetch_event_id(event)
        self._event_ids.add((event, number))
        return number

    def release_event_id(self, id: int, event: HardEvent = HardEvent.V_S) -> None:
        self._event_ids.discard((event, id))


def get_tpipe_ptr() -> TPipe:
    pipe: TPipe | None = current_block().registers.get("tpipe")
    if pipe is None:
        raise UsageError("there is no TPipe yet: create one with asc.TPipe()")
    return pipe
