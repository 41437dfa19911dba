"""Really run a uint8 Unique on both sides of the counter switch, at N = 2^30 - 1 and N = 2^30.

The input is generated straight into GM a chunk at a time, and each chunk adds to the expected answer, so the host never
holds a second copy. Exits with 1 if a result or a counter width is wrong, or if the peak memory reaches 8 GiB.
"""

from __future__ import annotations

import argparse
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import numpy as np
import psutil
from rich.console import Console
from rich.progress import Progress

import aivemu
from aivemu import acl

SWITCH = 1 << 30
CHUNK = 1 << 24
GIB = 1 << 30
MEMORY_LIMIT = 8 * GIB
COMMON = np.arange(0, 256, 4, dtype=np.uint8)
RARE = np.arange(1, 256, 4, dtype=np.uint8)


def total_pss() -> int:
    """Of this process and all the device's. A shared page counts once."""
    total = 0
    for process in (psutil.Process(), *psutil.Process().children(recursive=True)):
        with suppress(psutil.Error):
            memory = process.memory_full_info()
            total += getattr(memory, "pss", memory.uss)
    return total


@contextmanager
def sampled_memory() -> Iterator[list[int]]:
    samples, done = [total_pss()], threading.Event()

    def sample() -> None:
        while not done.wait(1):
            samples.append(total_pss())

    sampler = threading.Thread(target=sample, daemon=True)
    sampler.start()
    try:
        yield samples
        samples.append(total_pss())
    finally:
        done.set()
        sampler.join()


def fill(x: aivemu.Buffer, progress: Progress) -> list[int]:
    """Write the input and return its distinct values.

    Each rare value occurs once, the first and the last element among them, so a lost or misplaced element shows.
    """
    rng, seen = np.random.default_rng(x.size), np.zeros(256, bool)
    places = np.linspace(0, x.size - 1, len(RARE)).astype(np.int64)
    for start in progress.track(range(0, x.size, CHUNK), description=f"generate {x.size:,}"):
        chunk = COMMON[rng.integers(len(COMMON), size=min(CHUNK, x.size - start), dtype=np.uint8)]
        here = (places >= start) & (places < start + len(chunk))
        chunk[places[here] - start] = RARE[here]
        seen[chunk] = True
        x.write(chunk, start)
    return [int(value) for value in np.flatnonzero(seen)]


def unique(device: aivemu.Device, x: aivemu.Buffer) -> list[int]:
    """By the two-phase calls, with an unpoisoned output: only its pages that hold values take memory."""
    out = device.allocate(x.size)
    tensors = [acl.aclCreateTensor([x.size], acl.ACL_UINT8, tensorData=buffer) for buffer in (x, out)]
    no_inverse = acl.aclCreateTensor([0], acl.ACL_INT64)
    status, size, executor = acl.aclnnUniqueGetWorkspaceSize(tensors[0], True, False, tensors[1], no_inverse)
    require_success(status)
    workspace = device.allocate(size)
    _, stream = acl.aclrtCreateStream()
    require_success(acl.aclnnUnique(workspace, size, executor, stream) or acl.aclrtSynchronizeStream(stream))
    _, shape, _ = acl.aclGetViewShape(tensors[1])
    values = [int(value) for value in out.view(0, shape, "uint8").numpy()]
    acl.aclrtDestroyStream(stream)
    out.free()
    workspace.free()
    return values


def require_success(status: int) -> None:
    if status:
        raise SystemExit(f"status {status}: {acl.aclGetRecentErrMsg()}")


def run(device: aivemu.Device, n: int, console: Console) -> bool:
    x = device.allocate(n)
    with sampled_memory() as samples, Progress(console=console, transient=True) as progress:
        expected = fill(x, progress)
        task = progress.add_task("unique", total=1)
        began = time.monotonic()
        with device.progress(lambda _, fraction: progress.update(task, completed=fraction)):
            values = unique(device, x)
        seconds = time.monotonic() - began
    x.free()
    plan = device.last_run.plan
    checks = {
        "WRONG VALUES": values == expected,
        "WRONG COUNTERS": (plan.tiling.get("counter_bytes") == 8) == (n >= SWITCH),
        "TOO MUCH MEMORY": max(samples) < MEMORY_LIMIT,
    }
    verdict = ", ".join(failure for failure, passed in checks.items() if not passed) or "correct"
    console.print(
        f"ran N = {n:,} with check={device.check}: {' / '.join(plan.routes)}, tiling key {plan.tiling_key}, "
        f"counter_bytes {plan.tiling.get('counter_bytes')}, "
        f"{len(values)} values, {seconds:.1f} s, "
        f"peak PSS {max(samples) / GIB:.2f} GiB: {verdict}",
        markup=False,
        soft_wrap=True,
    )
    return all(checks.values())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[SWITCH - 1, SWITCH], help="other values of N")
    parser.add_argument("--cores", type=int, default=32)
    parser.add_argument("--check", choices=("error", "off"), default="error")
    options = parser.parse_args()
    if min(options.sizes) < 1:
        parser.error("each N must be at least 1")
    console = Console()
    passed = []
    try:
        for n in options.sizes:
            # A fresh device holds no pages from the run before.
            with aivemu.Device(cores=options.cores, check=options.check) as device:
                passed.append(run(device, n, console))
    except aivemu.AivemuError as error:
        console.print(str(error), markup=False)
        return error.exit_status
    return 0 if all(passed) else 1


if __name__ == "__main__":
    raise SystemExit(main())
