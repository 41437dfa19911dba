"""Shared files that have no name, so that none can outlive its last user."""

from __future__ import annotations

import os
import resource
import secrets
import sys
import tempfile
import threading
from multiprocessing import resource_tracker, shared_memory
from pathlib import Path

import psutil

_PREFIX = "aivemu-"
_creating = threading.Lock()


class _SkipOurSegments:
    """Stands in for the resource tracker, a process that would start for us and outlive the device."""

    def register(self, name: str, kind: str) -> None:
        if _PREFIX not in name:
            resource_tracker.register(name, kind)

    def unregister(self, name: str, kind: str) -> None:
        if _PREFIX not in name:
            resource_tracker.unregister(name, kind)


def shared_segment(size: int) -> int:
    """The descriptor of a sparse, already unlinked `multiprocessing.shared_memory` segment."""
    with _creating:
        vars(shared_memory)["resource_tracker"] = _SkipOurSegments()
        try:
            segment = shared_memory.SharedMemory(_PREFIX + secrets.token_hex(8), create=True, size=size)
            segment.unlink()
        finally:
            vars(shared_memory)["resource_tracker"] = resource_tracker
    descriptor = os.dup(segment._fd)  # type: ignore[attr-defined]
    segment.close()
    return descriptor


def temporary_file(size: int) -> int:
    with tempfile.TemporaryFile(prefix=_PREFIX) as file:
        file.truncate(size)
        return os.dup(file.fileno())


def memory_file(size: int) -> int:
    """A sparse file in RAM that does not count against the size of /dev/shm."""
    if sys.platform != "linux" or not hasattr(os, "memfd_create"):
        return temporary_file(size)
    descriptor = os.memfd_create(_PREFIX + "shadow")
    os.ftruncate(descriptor, size)
    return descriptor


def reserve(descriptor: int, offset: int, size: int) -> None:
    """Back a range with real pages now, so that a full file system is an OSError and not a later SIGBUS."""
    if hasattr(os, "posix_fallocate"):
        os.posix_fallocate(descriptor, offset, size)


def arena_size() -> int:
    """Address space for one arena: all of RAM, or what the process's limits leave."""
    size = int(psutil.virtual_memory().total)
    address_space = resource.getrlimit(resource.RLIMIT_AS)[0]
    if address_space != resource.RLIM_INFINITY:
        size = min(size, (address_space - psutil.Process().memory_info().vms) // 6)
    file_size = resource.getrlimit(resource.RLIMIT_FSIZE)[0]
    if file_size != resource.RLIM_INFINITY:
        size = min(size, file_size)
    return max(size >> 20, 1) << 20


def available_memory() -> int:
    """Bytes that can still be used. A cgroup's limit kills without an error, so it counts too."""
    available = int(psutil.virtual_memory().available)
    for folder, limit, usage, cache in (
        ("/sys/fs/cgroup", "memory.max", "memory.current", "inactive_file"),
        ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
    ):
        try:
            room = int(Path(folder, limit).read_text()) - int(Path(folder, usage).read_text())
            figures = dict(line.split() for line in Path(folder, "memory.stat").read_text().splitlines())
            available = min(available, room + int(figures.get(cache, 0)))
        except (OSError, ValueError):
            continue
    return available
