import numpy as np
import pytest

import aivemu
import aivemu.asc as asc


@pytest.fixture
def in_ub(dev):
    """`in_ub(body, *arrays)` loads each array into UB, calls `body` on the tensors, and returns their new contents.

    With `undefined={i: n}`, tensor i is loaded only up to element n. Only the tensors in `results` are stored.
    """

    def run(body, *arrays, undefined=None, results=None):
        arrays = [np.array(array).reshape(-1) for array in arrays]
        sizes = [array.size for array in arrays]
        loaded = [(undefined or {}).get(place, size) for place, size in enumerate(sizes)]
        stored = [place for place in range(len(arrays)) if place not in (undefined or {})]

        @asc.jit
        def kernel(a, b, c, d, e):
            pipe = asc.TPipe()
            memory = [asc.GlobalTensor(address) for address in (a, b, c, d, e)]
            tensors = [pipe.buffer(gm.dtype, size) for gm, size in zip(memory, sizes, strict=False)]
            for tensor, gm, count in zip(tensors, memory, loaded, strict=False):
                if count:
                    asc.load(tensor, gm, count)
            asc.pipe_barrier(asc.PipeID.PIPE_ALL)
            body(*tensors)
            asc.pipe_barrier(asc.PipeID.PIPE_ALL)
            for place in stored if results is None else results:
                asc.store(memory[place], tensors[place], sizes[place])

        kernel[1](*arrays, *(np.zeros(8) for _ in range(5 - len(arrays))))
        return arrays

    return run


@pytest.fixture
def kinds_of(in_ub):
    """The kinds of finding that `in_ub` gives for the same arguments."""

    def run(*args, **options):
        try:
            in_ub(*args, **options)
        except aivemu.KernelError as error:
            assert error.findings, error
            return sorted({finding.kind for finding in error.findings})
        return []

    return run


@pytest.fixture
def rng():
    return np.random.default_rng(7)
