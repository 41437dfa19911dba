"""A device's processes, and the socket that leads to them."""

from __future__ import annotations

import json
import os
import resource
import select
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import psutil
import zmq

from aivemu.base.errors import DeviceError
from aivemu.base.soc import MIB
from aivemu.core import link
from aivemu.core.helper import NOTICE
from aivemu.gm import segments
from aivemu.gm.control import CONTROL_BYTES, Control

_BOOTSTRAP = (
    "import sys, json; options = json.loads(sys.argv[1]); sys.path[:] = options['path']; "
    "from aivemu.core.helper import main; main(options)"
)
_PRELOAD = ["cloudpickle", "aivemu.asc", "aivemu.ops.*"]
_ENVIRONMENT = {
    # Each core would otherwise build its own BLAS thread pool.
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"),
    # Tile-sized temporaries then reuse warm pages, instead of faulting in new ones for every instruction.
    "MALLOC_MMAP_THRESHOLD_": str(MIB),
    "MALLOC_TRIM_THRESHOLD_": str(2 * MIB),
}
_BOOT_SECONDS = 120
_LONGEST_SOCKET_PATH = 100
_SPARE_DESCRIPTORS = 48
_MEMORY_OF_A_CORE = 3 * MIB
_SEND_MORE = int(zmq.SNDMORE)
TICK_SECONDS = 0.05


def import_path() -> list[str]:
    return [
        entry if entry.startswith(os.sep) else os.path.abspath(entry) for entry in sys.path if isinstance(entry, str)
    ]


def make_room(cores: int) -> None:
    """libzmq aborts the whole process when it runs out of descriptors, so see to them first."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    needed = psutil.Process().num_fds() + cores + _SPARE_DESCRIPTORS
    if soft != resource.RLIM_INFINITY and soft < needed:
        if hard != resource.RLIM_INFINITY and hard < needed:
            raise DeviceError(
                f"{cores} cores need {needed} open files, but `ulimit -n` is {hard}: raise it, or use fewer"
            )
        resource.setrlimit(resource.RLIMIT_NOFILE, (needed, hard))
    if cores * _MEMORY_OF_A_CORE > segments.available_memory():
        raise DeviceError(f"there is not enough free memory for {cores} cores: use fewer")


def _socket_folder() -> str:
    for parent in (tempfile.gettempdir(), "/tmp", "/var/tmp", "/dev/shm"):
        if len(os.fsencode(parent)) + len("/aivemu-12345678/hub") <= _LONGEST_SOCKET_PATH:
            with suppress(OSError):
                return tempfile.mkdtemp(prefix="aivemu-", dir=parent)
    raise DeviceError("there is no writable temporary folder with a path short enough for a socket: set TMPDIR")


class Pool:
    def __init__(self, cores: int, memory: list[int]) -> None:
        make_room(cores)
        self.cores = cores
        self.pids: dict[int, int] = {}
        self.launches = 0
        self.sending = False
        self.pack = link.packer()
        self._identities = [link.core_identity(core) for core in range(cores)]
        self._dead: dict[int, int] = {}
        self._helper: subprocess.Popen[bytes] | None = None
        self._folder = _socket_folder()
        self._descriptors: list[int] = []
        self._context: zmq.Context[Any] = zmq.Context()
        self._socket = link.open_socket(self._context, zmq.ROUTER)
        try:
            self._boot(memory)
        except BaseException as error:
            self.close()
            if isinstance(error, OSError | zmq.ZMQError):
                raise DeviceError(f"cannot start {cores} cores: {error}") from None
            raise

    def _boot(self, memory: list[int]) -> None:
        endpoint = f"ipc://{self._folder}/hub"
        self._socket.router_mandatory = True
        self._socket.rcvtimeo = int(TICK_SECONDS * 1000)
        self._socket.backlog = 2 * self.cores + 100
        self._socket.bind(endpoint)
        self._descriptors += segments.memory_file(CONTROL_BYTES), segments.memory_file(0), segments.memory_file(0)
        page, lock, errors = self._descriptors
        self.control = Control(page, lock)
        options = {
            "path": import_path(),
            "preload": _PRELOAD,
            "cores": self.cores,
            "host": os.getpid(),
            "folder": self._folder,
            "endpoint": endpoint,
            "memory": memory,
            "control": [page, lock],
        }
        # Its own session keeps the terminal's Ctrl-C away from the cores.
        self._helper = subprocess.Popen(
            [sys.executable, "-c", _BOOTSTRAP, json.dumps(options)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            pass_fds=[*memory, page, lock],
            cwd=os.sep,
            env={**os.environ, **_ENVIRONMENT},
            start_new_session=True,
        )
        ready, deadline = 0, time.monotonic() + _BOOT_SECONDS
        while ready < self.cores or len(self.pids) < self.cores:
            if ready < self.cores and self.receive() is not None:
                ready += 1
            elif self.deaths() or time.monotonic() > deadline:
                reason = os.pread(errors, 1 << 16, 0).decode(errors="replace").strip().rpartition("\n")[2]
                raise DeviceError(f"cannot start {self.cores} cores: {reason or 'they did not answer'}; try fewer")
        # Every core is connected, so nothing needs to stay on disk for a crash to leave behind.
        shutil.rmtree(self._folder, ignore_errors=True)

    def send(self, core: int, message: bytes) -> None:
        self.sending = True
        try:
            self._socket.send(self._identities[core], _SEND_MORE)
            self._socket.send(message)
        except zmq.ZMQError as error:
            # The core has died, which the helper is about to report.
            if error.errno != zmq.EHOSTUNREACH:
                raise
        self.sending = False

    def receive(self) -> tuple[int, Any] | None:
        """The next message and the core that sent it, or None after a tick of silence."""
        try:
            identity = self._socket.recv()
        except zmq.Again:
            return None
        # An interrupted call may have left the second half of a message behind.
        return (identity[1], link.unpack(self._socket.recv())) if len(identity) == 2 else None

    def deaths(self) -> dict[int, int]:
        """Each dead core with its wait status. If the helper has gone, all have."""
        pipe = self._helper.stdout if self._helper else None
        poll = select.poll()
        if pipe is not None:
            poll.register(pipe, select.POLLIN)
        while pipe is not None and poll.poll(0):
            notices = os.read(pipe.fileno(), 512 * NOTICE.size)
            if not notices:
                return self._dead or dict.fromkeys(range(self.cores), signal.SIGKILL)
            for core, value in NOTICE.iter_unpack(notices):
                if value > 0:
                    self.pids[core] = value
                else:
                    self._dead[core] = -1 - value
        return self._dead

    def signal(self, cores: Iterable[int], number: int) -> None:
        dead = self.deaths()
        for core in cores:
            if core not in dead:
                with suppress(ProcessLookupError):
                    os.kill(self.pids[core], number)

    def close(self) -> None:
        helper, self._helper = self._helper, None
        if helper is not None:
            helper.terminate()
            try:
                helper.wait(5)
            except subprocess.TimeoutExpired:
                os.killpg(helper.pid, signal.SIGKILL)
                helper.wait()
            for pipe in (helper.stdin, helper.stdout):
                if pipe is not None:
                    pipe.close()
        # A traceback may keep the pool, but must not keep the control page mapped.
        vars(self).pop("control", None)
        self._socket.close()
        self._context.term()
        while self._descriptors:
            os.close(self._descriptors.pop())
        shutil.rmtree(self._folder, ignore_errors=True)
