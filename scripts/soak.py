"""A long campaign over all operators that watches for leaks, and prints the cases a second.

    python scripts/soak.py --cases 5000                                       # the soak test
    python scripts/soak.py --cases 700 --max-cores 32 --max-elements 10000    # the speed of small cases

It exits 1 if a case fails or is skipped, if anything outlives the device, or if descriptors or memory grow.
"""

import argparse
import glob
import os
import statistics
import sys
import tempfile
from contextlib import suppress

import psutil

from aivemu import stress

MIB = 1 << 20
SAMPLES = 20
# Caches fill during the first half, so growth is judged over the second.
ALLOWED_GROWTH = 1.10


def sample():
    family = [psutil.Process(), *psutil.Process().children(recursive=True)]
    memory = descriptors = 0
    for process in family:
        with suppress(psutil.NoSuchProcess):
            info = process.memory_full_info()
            memory += getattr(info, "pss", info.uss)
            descriptors += process.num_fds()
    segments = sum("aivemu-" in mapped.path for mapped in family[0].memory_maps()) if psutil.LINUX else 0
    return {"processes": len(family), "descriptors": descriptors, "segments": segments, "PSS MiB": memory // MIB}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--cases", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--max-cores", type=int)
    parser.add_argument("--max-elements", type=int)
    options = parser.parse_args()
    samples = []

    def watch(report, activity, _):
        if not activity and len(report.rows) % max(options.cases // SAMPLES, 1) == 0:
            samples.append(sample())
            print(
                f"{len(report.rows):7,} cases {report.seconds:6.0f} s  failed {report.failed}", samples[-1], flush=True
            )

    with tempfile.TemporaryDirectory() as folder:
        os.environ["TMPDIR"] = tempfile.tempdir = folder
        before, cpu_before = sample(), sum(os.times()[:4])
        report = stress.campaign(progress=watch, **vars(options))
        after, cpu = sample(), sum(os.times()[:4]) - cpu_before
        files = glob.glob(f"{folder}/*") + glob.glob("/dev/shm/aivemu-*")

    print(report)
    for row in sorted(report.rows, key=lambda row: -row.seconds)[:3]:
        print(f"slow: {row.seconds:.1f} s, {row.subject} {row.title}")
    print(
        f"{len(report.rows) / report.seconds:.1f} cases a second; {1000 * cpu / len(report.rows):.0f} ms of CPU a case"
    )
    for name, coverage in report.coverage.items():
        missed = [route for route, count in coverage.routes.items() if not count]
        missed += [f"{boundary} ({side})" for (boundary, side), count in coverage.aims.items() if not count]
        total = len(coverage.routes) + len(coverage.aims)
        print(f"{name}: {total - len(missed)} of {total} routes and boundary sides", *missed, sep="; ")

    half, quarter = len(samples) // 2, 3 * len(samples) // 4
    problems = [
        f"{name} left: {before[name]} before, {after[name]} after"
        for name in list(before)[:3]
        if after[name] > before[name]
    ]
    problems += [f"file left: {file}" for file in files]
    for name in before if half < quarter else ():
        earlier, later = (
            statistics.median(each[name] for each in part) for part in (samples[half:quarter], samples[quarter:])
        )
        if later > earlier * (ALLOWED_GROWTH if name == "PSS MiB" else 1):
            problems.append(f"{name} grew from {earlier} to {later}")
    print("\n".join(problems) or "nothing leaked, and nothing grew")
    return int(bool(problems) or report.passed != options.cases)


if __name__ == "__main__":
    sys.exit(main())
