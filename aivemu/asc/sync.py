"""Order between cores: barriers, signals and flags."""

from __future__ import annotations

from typing import Any

from aivemu.asc.enums import PipeID
from aivemu.asc.flags import pipe_of
from aivemu.asc.tensors import GlobalTensor, LocalTensor
from aivemu.base.errors import UnsupportedError, UsageError
from aivemu.base.pipes import S
from aivemu.base.soc import BLOCK_BYTES
from aivemu.core.instruction import Instruction, issue

__all__ = [
    "cross_core_set_flag", "cross_core_wait_flag", "ib_set", "ib_wait", "notify_next_block", "sync_all",
    "wait_pre_block",
]  # fmt: skip

_LAST_FLAG_ID = 10


def _check_workspaces(op: Instruction, gm_workspace: Any, ub_workspace: Any) -> None:
    if not isinstance(gm_workspace, GlobalTensor) or not isinstance(ub_workspace, LocalTensor):
        raise UsageError(f"{op.name} takes a GlobalTensor and then a LocalTensor as its workspaces")


def _stage_in(op: Instruction, ub_workspace: LocalTensor) -> None:
    """The primitive has polled through its UB workspace, with all pipes drained around that."""
    op.block.ordering.drain()
    op.scratch(ub_workspace, BLOCK_BYTES)
    op.block.ordering.drain()


def _slot(gm_workspace: GlobalTensor, number: int) -> GlobalTensor:
    return gm_workspace[number * BLOCK_BYTES // gm_workspace.dtype.itemsize]


def sync_all(
    gm_workspace: Any = None, ub_workspace: LocalTensor | None = None, used_cores: int = 0, is_aiv_only: bool = True
) -> None:
    """Drain this core's pipes and wait for all cores. Arrivals are counted, whatever line they come from.

    With workspaces it is the software form, for the first `used_cores`, on a zeroed GM area of 32 bytes a core.
    """
    op = issue("sync_all", S)
    block = op.block
    if ub_workspace is None and (gm_workspace is None or isinstance(gm_workspace, bool)):
        block.peers.barrier(op, block.spec.blocks)
        return
    _check_workspaces(op, gm_workspace, ub_workspace)
    size = op.integer(used_cores, "used_cores") or block.spec.blocks
    if block.peers.barrier(op, size, gm_workspace, size * BLOCK_BYTES) and ub_workspace is not None:
        _stage_in(op, ub_workspace)


def _signal(op: Instruction, gm_workspace: GlobalTensor, ub_workspace: LocalTensor, number: int) -> int:
    _check_workspaces(op, gm_workspace, ub_workspace)
    slot = _slot(gm_workspace, number)
    _stage_in(op, ub_workspace)
    op.block.peers.rely_on_area(op, slot, BLOCK_BYTES)
    return slot.address


def _ib_slot(op: Instruction, block_idx: int, event_id: int) -> tuple[int, str]:
    index, event = op.integer(block_idx, "block_idx"), op.integer(event_id, "event_id")
    return op.block.spec.blocks * event + index, f"(block_idx={index}, event_id={event})"


def ib_set(
    gm_workspace: GlobalTensor, ub_workspace: LocalTensor, block_idx: int, event_id: int, is_aiv_only: bool = True
) -> None:
    """Drain the pipes and raise the signal of (block_idx, event_id), once its last raising has been waited for."""
    op = issue("ib_set", S)
    number, name = _ib_slot(op, block_idx, event_id)
    op.block.peers.post(op, _signal(op, gm_workspace, ub_workspace, number), f"an ib_wait{name} to take its last set")


def ib_wait(
    gm_workspace: GlobalTensor, ub_workspace: LocalTensor, block_idx: int, event_id: int, is_aiv_only: bool = True
) -> None:
    """Wait for the signal of (block_idx, event_id), and lower it."""
    op = issue("ib_wait", S)
    number, name = _ib_slot(op, block_idx, event_id)
    op.block.peers.take(op, _signal(op, gm_workspace, ub_workspace, number), f"ib_set{name}")


def notify_next_block(gm_workspace: GlobalTensor, ub_workspace: LocalTensor) -> None:
    """Drain the pipes and let the next block pass `wait_pre_block`."""
    op = issue("notify_next_block", S)
    index = op.block.index
    address = _signal(op, gm_workspace, ub_workspace, index)
    if index + 1 < op.block.spec.blocks:
        op.block.peers.post(op, address, f"core {index + 1} to take its last notification with wait_pre_block")


def wait_pre_block(gm_workspace: GlobalTensor, ub_workspace: LocalTensor) -> None:
    """Wait until the block before has called `notify_next_block`. Block 0 does not wait."""
    op = issue("wait_pre_block", S)
    index = op.block.index
    address = _signal(op, gm_workspace, ub_workspace, max(index - 1, 0))
    if index:
        op.block.peers.take(op, address, f"core {index - 1} to call notify_next_block")


def _flag_key(op: Instruction, flag_id: int, mode: int) -> tuple[int, int, int]:
    """The id, and the first and the number of the blocks that share the flag."""
    block, number = op.block, op.integer(flag_id, "flag_id")
    if number > _LAST_FLAG_ID:
        message = f"cross-core flag id {number} is reserved or does not exist"
        op.report("flag-misuse", message, f"use ids 0 to {_LAST_FLAG_ID}.", subject=f"cross-core flag {number}")
    if mode == 0:
        return number, 0, block.spec.blocks
    if mode == 1:
        return number, block.index - block.index % 2, 2
    if mode == 2:
        raise UnsupportedError("cross-core flag mode 2 involves the cube unit, which is not emulated")
    raise UsageError(f"mode_id must be 0 (all vector cores) or 1 (the two of one AI Core), not {mode}")


def cross_core_set_flag(flag_id: int, mode_id: int = 0, pipe: PipeID = PipeID.PIPE_MTE3) -> None:
    """Release all earlier work of `pipe`: to all cores in mode 0, and to the two of one AI Core in mode 1."""
    op = issue("cross_core_set_flag", S)
    block = op.block
    block.registers["flag mode", int(flag_id)] = mode_id
    key = _flag_key(op, flag_id, mode_id)
    token = block.ordering.drain() if pipe is PipeID.PIPE_ALL else block.ordering.release(pipe_of(pipe))
    block.peers.set_flag(op, key, token)


def cross_core_wait_flag(flag_id: int, mode_id: int = 0, pipe: PipeID = PipeID.PIPE_S) -> None:
    """Hold all later instructions until every core of the flag's group has set it. The set's mode counts."""
    op = issue("cross_core_wait_flag", S)
    key = _flag_key(op, flag_id, op.block.registers.get(("flag mode", int(flag_id)), mode_id))
    op.block.peers.wait_flag(op, key, f"cores {key[1]} to {key[1] + key[2] - 1} all to set cross-core flag {key[0]}")
