"""However the host ends, nothing of its device is left."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

HOST = """
import os, sys, time
import numpy as np
import aivemu, aivemu.asc as asc

@asc.jit
def spin():
    if asc.get_block_idx() == 0:
        print("running")
    while asc.get_block_idx() % 2:
        pass
    asc.sync_all()

with aivemu.Device(cores=4) as dev:
    if sys.argv[1] == "fork":
        if not (child := os.fork()):
            os.close(1)
            time.sleep(100)
            os._exit(0)
        print(child, flush=True)
    try:
        spin[4]()
    except KeyboardInterrupt:
        print(aivemu.unique(np.array([2, 1, 2], np.int32)))
"""


def start(tmp_path, mode):
    host = subprocess.Popen(
        [sys.executable, "-c", HOST, mode],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        env={**os.environ, "TMPDIR": str(tmp_path)},
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    forked = int(host.stdout.readline()) if mode == "fork" else None
    assert host.stdout.readline() == "running\n"
    family = [child for child in psutil.Process(host.pid).children(recursive=True) if child.pid != forked]
    assert len(family) == 5
    return host, family, forked


def run_host(program, tmpdir):
    environment = {**os.environ, "TMPDIR": str(tmpdir)}
    return subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True)


def alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def assert_gone(family, tmp_path):
    patience = time.monotonic() + 60
    while any(map(alive, family)) and time.monotonic() < patience:
        time.sleep(0.02)
    assert not any(map(alive, family))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_killed_host_leaves_nothing(tmp_path, number):
    host, family, _ = start(tmp_path, "plain")
    if sys.platform == "linux":
        segments = [each.path for each in family[0].memory_maps() if "/dev/shm/aivemu" in each.path]
        assert segments
        assert not any(os.path.exists(path.removesuffix(" (deleted)")) for path in segments)
    os.killpg(host.pid, number)
    host.communicate()
    assert_gone(family, tmp_path)


def test_a_forked_child_does_not_keep_the_cores_alive(tmp_path):
    host, family, forked = start(tmp_path, "fork")
    try:
        host.kill()
        host.wait()
        assert_gone(family, tmp_path)
    finally:
        os.kill(forked, signal.SIGKILL)
        host.communicate()


def test_ctrl_c_aborts_the_launch_quietly_and_the_device_goes_on(tmp_path):
    host, family, _ = start(tmp_path, "plain")
    os.killpg(host.pid, signal.SIGINT)
    assert host.communicate() == ("[1 2]\n", "")
    assert_gone(family, tmp_path)


def test_a_long_tmpdir_and_a_low_descriptor_limit_are_worked_around(tmp_path):
    deep = tmp_path / ("d" * 120)
    deep.mkdir()
    program = (
        "import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (32, 512)); import aivemu\n"
        "with aivemu.Device(cores=32): print(aivemu.neg([1, 2]))\n"
        "resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))\n"
        "try: aivemu.Device(cores=64)\n"
        "except aivemu.DeviceError as error: print(error)"
    )
    done = run_host(program, deep)
    assert done.stdout.startswith("[-1 -2]\n64 cores need"), done.stderr


def test_a_device_that_starts_in_an_atexit_handler_ends_quietly(tmp_path):
    program = (
        "import atexit, aivemu, psutil\n"
        "def last():\n"
        "    aivemu.neg([1, 2])\n"
        "    print(*(child.pid for child in psutil.Process().children(recursive=True)), flush=True)\n"
        "atexit.register(last)"
    )
    done = run_host(program, tmp_path)
    assert (done.stderr, len(done.stdout.split())) == ("", 65)
    pids = set(map(int, done.stdout.split()))
    assert_gone([process for process in psutil.process_iter() if process.pid in pids], tmp_path)
