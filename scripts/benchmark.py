"""Every speed and memory bar, each measured beside its baseline in one run.

    python scripts/benchmark.py [--rounds N] [GROUP ...]

The comparisons with torch and with Pallas are left out where torch or jax is not installed.
"""

import argparse
import importlib.util
import statistics
import subprocess
import sys
import threading
import time

import baselines
import numpy as np
import psutil

import aivemu
import aivemu.asc as asc

CORES = 32
LARGE = 1 << 24
MIB = 1 << 20
BARRIERS = 100
rounds = 5


def normal(size):
    return np.random.default_rng(0).standard_normal(size, np.float32)


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def row(name, ours, theirs, figure, bar, met):
    print(f"| {name} | {ours} | {theirs} | {figure} | {bar} | {'yes' if met else 'NO'} |", flush=True)


def duration(value):
    return f"{value:.2f} s" if value >= 1 else f"{value * 1000:.3g} ms"


def compare(name, ours, theirs, bar, repeats=1):
    """Warm both up, then run them in turn, so that each ratio is of two neighbouring runs."""
    ours(), theirs()
    pairs = [(seconds(ours) / repeats, seconds(theirs) / repeats) for _ in range(rounds)]
    ratios = [first / second for first, second in pairs]
    ratio = statistics.median(ratios)
    times = (duration(statistics.median(side)) for side in zip(*pairs, strict=True))
    row(name, *times, f"{ratio:.3g} × ({min(ratios):.3g}–{max(ratios):.3g})", f"≤ {bar} ×", ratio <= bar)


def limit(name, work, bar):
    times = [seconds(work) for _ in range(rounds)]
    middle = statistics.median(times)
    row(name, duration(middle), "", f"{duration(min(times))}–{duration(max(times))}", f"< {bar} s", middle < bar)


def unchecked(device, work):
    def run():
        with device.configured(check="off"):
            work()

    return run


def against_torch():
    if importlib.util.find_spec("torch") is None:
        return
    import torch

    x = normal(LARGE)
    tensor, rows = torch.from_numpy(x), x.reshape(256, -1)
    with aivemu.Device(CORES) as device:
        compare("Unique, 2^24 / `torch.unique`", lambda: aivemu.unique(x), lambda: torch.unique(tensor), 1)
        compare("the same, checks off", unchecked(device, lambda: aivemu.unique(x)), lambda: torch.unique(tensor), 1.5)
        compare("Global median, 2^24 / `torch.median`", lambda: aivemu.median(x), lambda: torch.median(tensor), 4)
        matrix = torch.from_numpy(rows)
        compare("Top-32 of 256 rows, 2^24 / `torch.sort`", lambda: aivemu.topk(rows, 32), lambda: torch.sort(matrix), 1)


def neg():
    x, small = normal(LARGE), normal(1 << 20)
    with aivemu.Device(CORES) as device:
        compare("Neg, 2^24 / `np.negative`", lambda: aivemu.neg(x), lambda: np.negative(x), 40)
        if importlib.util.find_spec("jax") is None:
            return
        theirs = baselines.pallas_neg(small, tile=8192)
        compare("Neg, 2^20 / Pallas, race detection on", lambda: aivemu.neg(small), theirs, 0.1)
        device.configure(cores=1)
        compare("the same, aivemu on one core too", lambda: aivemu.neg(small), theirs, 0.1)


@asc.jit
def barriers(count):
    for _ in range(count):
        asc.sync_all()


@asc.jit
def empty():
    pass


def latency():
    with baselines.bare_barrier(CORES) as bare, aivemu.Device(CORES):
        launches = lambda: [empty[CORES]() for _ in range(BARRIERS)]  # noqa: E731
        compare("An empty launch / a bare ZeroMQ barrier", launches, lambda: bare(BARRIERS), 2, BARRIERS)
        compare("One barrier / the same", lambda: barriers[CORES](BARRIERS), lambda: bare(BARRIERS), 2, BARRIERS)


def scaling():
    x = normal(LARGE)
    with aivemu.Device(CORES) as device:
        checked = lambda: aivemu.unique(x)  # noqa: E731
        compare("Unique, 2^24: checks on / off", checked, unchecked(device, checked), 2)
        compare("Unique: 2^24 / 2^20 elements", checked, lambda: aivemu.unique(x[: 1 << 20]), 16)
        for operator in (aivemu.unique, aivemu.median, aivemu.neg):
            name = f"{operator.__name__.title()}: 2^24 elements / a tenth of them"
            compare(name, lambda call=operator: call(x), lambda call=operator: call(x[: LARGE // 10]), 12)


def short_rows():
    rows = normal(4_000_000).reshape(-1, 4)
    with aivemu.Device(CORES):
        limit("Median of a million rows of 4", lambda: aivemu.median(rows, 1), 30)
        limit("Top-2 of the same", lambda: aivemu.topk(rows, 2), 30)
        limit("Sort of the same", lambda: aivemu.sort(rows), 30)


def family(process):
    return [process, *process.children(recursive=True)]


def pss(processes):
    return sum(process.memory_full_info().pss for process in processes) / MIB


def peak_of_unique(check):
    """The peak PSS of a fresh host, with its input and result, and of its cores; and the GM that the call allocates."""
    program = (
        "import numpy as np, aivemu\n"
        f"x = np.random.default_rng(0).standard_normal({LARGE}, np.float32)\n"
        f"with aivemu.Device({CORES}, check={check!r}) as device:\n"
        "    print(flush=True), aivemu.unique(x), aivemu.unique(x)\n"
        "    print(2 * x.nbytes + device.last_run.plan.temporary_bytes, flush=True), input()"
    )
    with subprocess.Popen([sys.executable, "-c", program], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as host:
        host.stdout.readline()
        processes, samples, done = family(psutil.Process(host.pid)), [], threading.Event()

        def sample():
            while not done.wait(0.02):
                samples.append(pss(processes))

        sampler = threading.Thread(target=sample)
        sampler.start()
        allocated = int(host.stdout.readline()) / MIB
        done.set()
        sampler.join()
        host.communicate(b"\n")
    return max(samples), allocated


def memory():
    (on, allocated), (off, _) = peak_of_unique("error"), peak_of_unique("off")
    row(
        "Peak PSS of Unique, 2^24: checks on / off",
        f"{on:.0f} MiB",
        f"{off:.0f} MiB",
        f"{on / off:.2f} ×",
        "≤ 2 ×",
        on <= 2 * off,
    )
    allowed = 300 + 3 * allocated
    row(
        "the same / 300 MiB + 3 × GM",
        f"{on:.0f} MiB",
        f"{allowed:.0f} MiB",
        f"{on / allowed:.2f} ×",
        "≤ 1 ×",
        on <= allowed,
    )
    before = set(psutil.Process().children(recursive=True))
    with aivemu.Device(CORES):
        aivemu.unique(normal(1 << 20))
        processes = set(psutil.Process().children(recursive=True)) - before
        used = -sum(sum(process.cpu_times()[:2]) for process in processes)
        time.sleep(5)
        used += sum(sum(process.cpu_times()[:2]) for process in processes)
        size = pss(processes)
    row(
        "32 idle cores, after a run",
        f"{size:.0f} MiB",
        "",
        f"{used:.2f} s of CPU in 5 s",
        "< 300 MiB, no CPU",
        size < 300 and used < 0.05,
    )


def cold_start():
    command = [sys.executable, "-m", "aivemu", "run", "unique", "--cores", str(CORES)]
    limit(
        "`aivemu run unique --cores 32`, from cold", lambda: subprocess.run(command, check=True, capture_output=True), 3
    )


GROUPS = {group.__name__: group for group in (cold_start, memory, latency, scaling, short_rows, against_torch, neg)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"any of {', '.join(GROUPS)}; all by default")
    parser.add_argument("--rounds", type=int, default=rounds)
    options = parser.parse_args()
    if unknown := set(options.groups) - set(GROUPS):
        parser.error(f"no group {unknown.pop()!r}: choose from {', '.join(GROUPS)}")
    rounds = options.rounds
    print("| Work | aivemu | Baseline | Median (least–greatest) | Bar | Met |\n|---|---|---|---|---|---|")
    for name in options.groups or GROUPS:
        GROUPS[name]()
