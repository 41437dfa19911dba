"""Running a campaign's jobs on Dask, with one warm device in each worker."""

from __future__ import annotations

import itertools
import logging
import pickle
import secrets
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Any

import aivemu
from aivemu.base.errors import DeviceError, UsageError
from aivemu.host.shipping import ship
from aivemu.stress.bench import Answer, Bench, Item

_CONNECT_SECONDS = 10
_SECONDS_WITH_NO_WORKER = 60
_JOBS_A_WORKER = 3
_RESUBMISSIONS = 2

_benches: dict[str, Bench] = {}
_turn = threading.Lock()
"""A worker's threads share its device."""


def _work(campaign: str, version: str, parcel: bytes, job: Callable[[Bench, Any], Any], item: Any) -> Any:
    if version != aivemu.__version__:
        raise UsageError(f"a worker has aivemu {aivemu.__version__}, not {version}: install the same on all")
    with _turn:
        if campaign not in _benches:
            # A client that was killed has left its device behind.
            while _benches:
                _benches.popitem()[1].close()
            _benches[campaign] = Bench(*pickle.loads(parcel))
        return job(_benches[campaign], item)


def _dismiss(campaign: str) -> None:
    def close() -> None:
        with _turn:
            if bench := _benches.pop(campaign, None):
                bench.close()

    # This runs on the worker's event loop, which must not wait for a job to end.
    closer = threading.Thread(target=close)
    closer.start()
    closer.join(1)


class Cluster:
    """Dask runs a lost job again, and each job is one future that is read once: so none is lost or counted twice."""

    def __init__(self, scheduler: Any, bench_arguments: tuple[Any, ...]) -> None:
        try:
            import distributed
        except ImportError:
            raise UsageError("a scheduler needs the extra aivemu[dask]: in a clone, pip install '.[dask]'") from None
        self._dask = distributed
        self._campaign = secrets.token_hex(8)
        self._parcel = ship("under stress", bench_arguments)[0]
        self._pending: list[dict[Any, Any]] = []
        self._owns_client = not isinstance(scheduler, distributed.Client)
        if not scheduler:
            raise UsageError("the scheduler's address is empty: give one such as tcp://127.0.0.1:8786")
        try:
            options = {"timeout": _CONNECT_SECONDS, "set_as_default": False}
            self._client = distributed.Client(scheduler, **options) if self._owns_client else scheduler
        except (OSError, ValueError, TypeError) as error:
            cure = "give the address that `dask scheduler` prints"
            raise UsageError(f"cannot reach a Dask scheduler at {scheduler} ({error}): {cure}") from None

    def map(self, job: Callable[[Bench, Item], Answer], items: Iterable[Item]) -> Iterator[Answer]:
        try:
            yield from self._map(job, iter(items))
        except (OSError, CancelledError, self._dask.client.ClosedClientError) as error:
            raise DeviceError(f"the connection to the Dask scheduler was lost: {error}") from None
        except ModuleNotFoundError as error:
            raise UsageError(f"a Dask worker cannot import {error.name}: install it on every worker") from None

    def _map(self, job: Callable[[Bench, Item], Answer], items: Iterator[Item]) -> Iterator[Answer]:
        pending: dict[Any, tuple[Item, int]] = {}
        self._pending.append(pending)
        something_ended = threading.Event()

        def submit(item: Item, losses: int) -> None:
            arguments = self._campaign, aivemu.__version__, self._parcel, job, item
            future = self._client.submit(_work, *arguments, key=f"aivemu-{secrets.token_hex(12)}")
            future.add_done_callback(lambda _: something_ended.set())
            pending[future] = item, losses

        staffed_at = time.monotonic()
        while True:
            if workers := len(self._client.nthreads()):
                staffed_at = time.monotonic()
            elif time.monotonic() > staffed_at + _SECONDS_WITH_NO_WORKER:
                raise DeviceError(f"the Dask scheduler has had no worker for {_SECONDS_WITH_NO_WORKER} s: start one")
            for item in itertools.islice(items, max(_JOBS_A_WORKER * max(workers, 1) - len(pending), 0)):
                submit(item, 0)
            if not pending:
                self._pending.pop()
                return
            # Not `distributed.wait`, which runs on the default client, and that may be another.
            something_ended.wait(1)
            something_ended.clear()
            for future in [future for future in pending if future.done()]:
                try:
                    answer = future.result(timeout=_CONNECT_SECONDS)
                except self._dask.TimeoutError:
                    # Its worker died with the answer, so it is being run again.
                    continue
                except self._dask.KilledWorker:
                    item, losses = pending.pop(future)
                    if losses == _RESUBMISSIONS:
                        raise DeviceError(f"workers keep dying, perhaps for lack of memory, on {item}") from None
                    submit(item, losses + 1)
                else:
                    del pending[future]
                    yield answer

    def close(self) -> None:
        # The cluster may be gone, and the devices with it.
        with suppress(Exception):
            if self._client.status == "running":
                self._client.cancel([future for pending in self._pending for future in pending])
                self._client.run(_dismiss, self._campaign, on_error="ignore")
        if self._owns_client:
            # A client that is closed while it tries to reconnect logs a traceback.
            log = logging.getLogger("distributed.client")
            was, log.disabled = log.disabled, True
            try:
                self._client.close()
            finally:
                log.disabled = was
