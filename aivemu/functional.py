"""The torch-style functions, derived from each operator's declaration, and `plan`."""

from __future__ import annotations

import functools
import inspect
from collections import namedtuple
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

import numpy as np

from aivemu.acl.enums import aclFormat, as_data_type
from aivemu.acl.executor import aclOpExecutor
from aivemu.acl.tensors import aclTensor
from aivemu.base.arrays import as_numpy, is_torch, like
from aivemu.base.current import current_device
from aivemu.base.dtypes import Array, as_dtype
from aivemu.base.errors import UsageError
from aivemu.base.soc import Target, whole_number
from aivemu.gm.buffer import Buffer
from aivemu.host.device import Device
from aivemu.ops import REQUIRED, Operator, Output, Plan, Tensor, make_plan, registry
from aivemu.ops.planner import describe_outputs
from aivemu.ops.tensor import dense_strides

__all__ = ["plan", "run"]
__all__ += registry.NAMES

# NumPy's names, which torch takes too.
_KEYWORD_ALIASES = {"axis": "dim", "keepdims": "keepdim"}


class SignatureError(UsageError, TypeError):
    """Arguments that do not fit a function's signature."""


def _unaliased(keywords: Mapping[str, Any]) -> dict[str, Any]:
    for alias, name in _KEYWORD_ALIASES.items():
        if alias in keywords and name in keywords:
            raise SignatureError(f"{alias} is another name for {name}, and both are given")
    return {_KEYWORD_ALIASES.get(name, name): value for name, value in keywords.items()}


def plan(
    op: str,
    shape: int | Sequence[int],
    dtype: Any = "float32",
    soc: Any = "950",
    cores: int | None = None,
    ub_size: int | None = None,
    *,
    route: str | None = None,
    int64_counters: bool = False,
    **attributes: Any,
) -> Plan:
    """What `op` would do with a dense input. It needs no data, starts no core, and runs nothing.

    `attributes` are the function's arguments, such as `dim` and `k`, and the operator's own force options.
    """
    operator, attributes = registry.get(op), _unaliased(attributes)
    sizes: Any = shape if isinstance(shape, Sequence) or np.ndim(shape) else (shape,)
    x = Tensor.dense(
        "self", [whole_number("each size in shape", size, 0, 2**63 - 1) for size in sizes], as_dtype(dtype)
    )
    options = {option.name: attributes.pop(option.name, None) for option in operator.options}
    forced = {"route": route, "int64_counters": int64_counters, **options}
    return make_plan(operator, Target.of(soc, cores, ub_size), {"self": x}, attributes, forced)


def run(op: str, input: Any, device: Device | None = None, **attributes: Any) -> dict[str, Array]:
    """Run an operator by name, and return its enabled outputs by their plain names, as NumPy arrays."""
    operator = registry.get(op)
    if device is not None and not isinstance(device, Device):
        raise UsageError(f"device must be an aivemu.Device or None, not {device!r}")
    device = device or current_device()
    with device.recording():
        return _run(operator, input, device, attributes)


def _run(operator: Operator, input: Any, device: Device, attributes: Mapping[str, Any]) -> dict[str, Array]:
    source = input if isinstance(input, Buffer) else as_numpy(input)
    x = Tensor.dense("self", source.shape, as_dtype(source.dtype))
    outputs = describe_outputs(operator, x, operator.checked_attributes(attributes))
    tensors = {"self": _dense_tensor(x)} | {name: _dense_tensor(output) for name, output in outputs.items()}
    executor = aclOpExecutor(operator, device, tensors, attributes)

    # Freed at once, not when collected: a traceback would keep large buffers alive.
    with ExitStack() as stack:

        def owned(buffer: Buffer) -> Buffer:
            stack.callback(buffer.free)
            return buffer

        tensors["self"].data = source if isinstance(source, Buffer) else owned(device.array(source))
        for name, output in outputs.items():
            tensors[name].data = owned(device.empty(output.shape, output.dtype))
        # The rest of the workspace is never touched, so it needs no memory.
        executor.run(owned(device.allocate(executor.plan.temporary_bytes)) if executor.plan.temporaries else None)
        return {
            operator.outputs[name]: tensors[name].data.view(0, tensors[name].shape, output.dtype).numpy()
            for name, output in outputs.items()
        }


def _dense_tensor(model: Tensor | Output) -> aclTensor:
    shape = model.shape
    return aclTensor(shape, as_data_type(model.dtype), dense_strides(shape), 0, aclFormat.ACL_FORMAT_ND, shape)


def _signature(operator: Operator) -> inspect.Signature:
    parameter = inspect.Parameter
    defaults = {"input": REQUIRED, **{attribute.name: attribute.default for attribute in operator.attributes}}
    positional = [
        parameter(name, parameter.POSITIONAL_OR_KEYWORD, default=parameter.empty if default is REQUIRED else default)
        for name, default in defaults.items()
    ]
    keywords = ("out", "device") if operator.named_results else ("device",)
    return inspect.Signature(
        [*positional, *(parameter(name, parameter.KEYWORD_ONLY, default=None) for name in keywords)]
    )


def _function(operator: Operator) -> Callable[..., Any]:
    signature = _signature(operator)

    def function(*arguments: Any, **keywords: Any) -> Any:
        try:
            given = signature.bind(*arguments, **_unaliased(keywords)).arguments
        except TypeError as error:
            raise SignatureError(f"{error}: the signature is {operator.name}{signature}") from None
        out = given.pop("out", None)
        arrays = run(operator.name, **given)
        results = [like(array, given["input"]) for array in arrays.values()] if out is None else _fill(out, arrays)
        if len(results) == 1:
            return results[0]
        return _named(operator.name, tuple(arrays), results) if operator.named_results else tuple(results)

    function.__name__ = function.__qualname__ = operator.name
    function.__signature__ = signature  # type: ignore[attr-defined]
    function.__doc__ = "\n".join(
        [
            operator.summary,
            "",
            f"As `torch.{operator.name}`: NumPy in, NumPy out; torch in, torch out. The input is not changed.",
            "",
            *(f"{attribute.name}: {attribute.doc}" for attribute in operator.attributes if attribute.doc),
            "device: where to run; by default the innermost open Device, or else a warm default one",
        ]
    )
    return function


def _fill(out: Any, arrays: Mapping[str, Array]) -> list[Any]:
    """Copy the results into `out`, once all are known to fit. As in torch, a tensor of another shape is resized."""
    targets = list(out) if isinstance(out, tuple | list) else [out]
    if len(targets) != len(arrays) or not all(is_torch(each) or isinstance(each, np.ndarray) for each in targets):
        raise UsageError(f"out must hold a NumPy array or a torch tensor for each of: {', '.join(arrays)}")
    for target, (name, array) in zip(targets, arrays.items(), strict=True):
        if as_dtype(target.dtype) is not as_dtype(array.dtype):
            raise UsageError(f"out for {name} must have dtype {array.dtype}, not {target.dtype}")
        if not is_torch(target) and (target.shape != array.shape or not target.flags.writeable):
            raise UsageError(f"out for {name} must have shape {array.shape}, and be writable")
    for target, array in zip(targets, arrays.values(), strict=True):
        if not is_torch(target):
            target[...] = array
            continue
        try:
            (target if target.shape == array.shape else target.resize_(array.shape)).copy_(like(array, target))
        except RuntimeError as error:
            raise UsageError(f"out cannot take the result: {error}") from None
    return targets


@functools.cache
def _result_type(name: str, fields: tuple[str, ...]) -> Any:
    members = {"__slots__": (), "__reduce__": lambda self: (_named, (name, fields, tuple(self)))}
    return type(name, (namedtuple(name, fields),), members)


def _named(name: str, fields: tuple[str, ...], values: Sequence[Any]) -> Any:
    return _result_type(name, fields)(*values)


globals().update({operator.name: _function(operator) for operator in registry.operators()})

if TYPE_CHECKING:

    def __getattr__(name: str) -> Callable[..., Any]: ...
