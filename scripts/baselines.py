"""What the benchmark compares aivemu with: a bare ZeroMQ barrier, and a kernel in JAX Pallas's interpreter."""

import multiprocessing
import tempfile
from contextlib import contextmanager

import msgpack
import zmq


def _bare_core(endpoint, index):
    socket = zmq.Context().socket(zmq.DEALER)
    socket.identity = bytes((1, index))
    socket.connect(endpoint)
    while True:
        socket.send(msgpack.packb(["barrier", index]))
        msgpack.unpackb(socket.recv())


@contextmanager
def bare_barrier(cores):
    """A function that takes `cores` processes, which do nothing else, through some barriers at a hub."""
    with tempfile.TemporaryDirectory() as folder, zmq.Context() as context, context.socket(zmq.ROUTER) as hub:
        endpoint = f"ipc://{folder}/hub"
        hub.linger = 0
        hub.bind(endpoint)
        spawn = multiprocessing.get_context("spawn")
        processes = [spawn.Process(target=_bare_core, args=(endpoint, index), daemon=True) for index in range(cores)]
        for process in processes:
            process.start()

        def gather():
            arrivals = [hub.recv_multipart() for _ in range(cores)]
            return [identity for identity, message in arrivals if msgpack.unpackb(message)]

        def barriers(count):
            for _ in range(count):
                for identity in identities:
                    hub.send_multipart([identity, msgpack.packb(["go"])])
                gather()

        try:
            identities = gather()
            yield barriers
        finally:
            for process in processes:
                process.kill()
                process.join()


def pallas_neg(x, tile):
    """Neg of `x` in tiles, on one core of Pallas's TPU interpreter with race detection. It needs jax."""
    import jax
    from jax.experimental import pallas
    from jax.experimental.pallas import tpu

    def kernel(source, target):
        target[...] = -source[...]

    data = jax.numpy.asarray(x.reshape(-1, 128))
    spec = pallas.BlockSpec((tile // 128, 128), lambda step: (step, 0))
    call = pallas.pallas_call(
        kernel,
        out_shape=jax.ShapeDtypeStruct(data.shape, data.dtype),
        grid=(x.size // tile,),
        in_specs=[spec],
        out_specs=spec,
        interpret=tpu.InterpretParams(detect_races=True),
    )
    compiled = jax.jit(call)
    return lambda: compiled(data).block_until_ready()
