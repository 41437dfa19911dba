"""The first phase of a call: check its arguments, let the operator plan it, and prove the plan on the host."""

from __future__ import annotations

import contextlib
import functools
import itertools
import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from aivemu.base.errors import KernelError
from aivemu.base.soc import SOCS, Target
from aivemu.check.regions import prove
from aivemu.ops.builder import Builder
from aivemu.ops.errors import OperatorError, Status, TilingError
from aivemu.ops.operator import EMPTY, Attribute, Operator, Output
from aivemu.ops.plan import Plan
from aivemu.ops.tensor import MAX_RANK, Tensor

PUBLIC_FORMATS = ("ND", "NCHW", "NHWC", "HWCN", "NDHWC", "NCDHW", "NC", "NCL")
MAX_BYTES = 2**63 - 1
INT64_COUNTERS = Attribute("int64_counters", bool, False, "64-bit radix counters at any size")

_Items = tuple[tuple[str, Any], ...]


def describe_outputs(operator: Operator, x: Tensor, attributes: Mapping[str, Any]) -> dict[str, Output]:
    """The outputs that these checked attributes enable, by C name."""
    outputs = zip(operator.outputs, operator.infer(x, **attributes), strict=True)
    return {name: output for name, output in outputs if output is not None}


def make_plan(
    operator: Operator,
    target: Target,
    tensors: Mapping[str, Tensor],
    attributes: Mapping[str, Any],
    forced: Mapping[str, Any] | None = None,
    call: str | None = None,
) -> Plan:
    """Plan a call on `tensors`: `self` and the outputs, by C name. An output that is left out is taken to be dense."""
    # Addresses matter only where tensors overlap; without them, repeated calls share one plan.
    if not any(a.overlaps(b) for a, b in itertools.combinations(tensors.values(), 2)):
        tensors = {name: replace(tensor, address=None) for name, tensor in tensors.items()}
    checked = operator.checked_attributes(attributes)
    force = _checked_force(operator, forced or {})
    plan_with = functools.partial(_make_plan, operator, target, tuple(tensors.items()), tuple(checked.items()))
    try:
        return plan_with(tuple(force.items()), call)
    except OperatorError:
        if force["route"] is None:
            raise
        # A route that cannot take the whole call may still be the ordinary choice for a part of it.
        with contextlib.suppress(OperatorError):
            ordinary = plan_with(tuple({**force, "route": None}.items()), call)
            if force["route"] in ordinary.routes:
                return ordinary
        raise


def _checked_force(operator: Operator, forced: Mapping[str, Any]) -> dict[str, Any]:
    options = {option.name: option.checked(forced.get(option.name)) for option in (INT64_COUNTERS, *operator.options)}
    for name, value in forced.items():
        if name != "route" and name not in options and value is not None:
            raise OperatorError(f"{operator.name} cannot be forced by {name!r}: use route, {', '.join(options)}")
    route = forced.get("route")
    return {"route": None if route is None else operator.route_named(route), **options}


@functools.lru_cache(maxsize=256)
def _make_plan(
    operator: Operator, target: Target, given: _Items, attribute_items: _Items, forced: _Items, call: str | None
) -> Plan:
    tensors, attributes = dict(given), dict(attribute_items)
    x = tensors["self"]
    outputs = describe_outputs(operator, x, attributes)
    _check_input(operator, target, x)
    for name, output in outputs.items():
        _check_output(tensors.setdefault(name, Tensor.dense(name, output.shape, output.dtype)), output)
    for tensor in tensors.values():
        _check_tensor(tensor)
    for a, b in itertools.combinations(outputs, 2):
        if tensors[a].shares_bytes(tensors[b]):
            raise OperatorError(f"{a} and {b} share memory: give each output its own")
    tensors.update({name: _resizable(tensors[name]) for name, output in outputs.items() if output.dynamic})

    builder = Builder(target, call or operator.call_for(attributes, outputs).name, tensors, dict(forced))
    try:
        operator.plan(builder, x, *(tensors[n] if n in outputs else None for n in operator.outputs), **attributes)
    except KernelError as error:
        causes = "; ".join(finding.message for finding in error.findings) or str(error)
        raise TilingError(f"{operator.name} cannot be tiled for shape {list(x.shape)}: {causes}") from None

    temporaries = builder.place_temporaries()
    system = target.soc.system_workspace if temporaries or builder.reserved is not None else 0
    plan = Plan(
        operator=operator.name,
        call=builder.call,
        target=target,
        tensors=tensors,
        attributes=attributes,
        outputs=outputs,
        choices=tuple(builder.choices),
        steps=tuple(builder.steps),
        temporaries=temporaries,
        system_workspace_bytes=system,
        workspace_bytes=system + max([builder.reserved or 0, *(temporary.end for temporary in temporaries)]),
        warnings=tuple(builder.warnings),
    )
    route = builder.forced["route"]
    if route is not None and plan.route != EMPTY and route not in plan.routes:
        raise OperatorError(
            f"route {route} cannot run this call, which takes {plan.route} ({plan.reason}); "
            f"the routes of {operator.name} are {', '.join(operator.routes)}"
        )
    _prove(plan)
    return plan


def _check_input(operator: Operator, target: Target, x: Tensor) -> None:
    supported = operator.dtypes_on(target.soc)
    if not supported:
        socs = ", ".join(soc.name for soc in SOCS if operator.dtypes_on(soc))
        raise OperatorError(
            f"{operator.name} has no kernel for soc {target.soc.name} ({target.soc.product}): use one of {socs}",
            Status.ACLNN_ERR_INNER_FIND_KERNEL_ERROR,
        )
    if x.dtype not in supported:
        raise OperatorError(
            f"the input (self) has dtype {x.dtype}, which {operator.name} does not take on soc {target.soc.name}: "
            f"use one of {', '.join(dtype.name for dtype in supported)}"
        )


def _check_tensor(tensor: Tensor) -> None:
    name = "the input (self)" if tensor.name == "self" else tensor.name
    if tensor.format not in PUBLIC_FORMATS:
        raise OperatorError(f"{name} has the private format {tensor.format}: convert it to ND")
    if tensor.rank > MAX_RANK:
        raise OperatorError(f"{name} has rank {tensor.rank}: reshape it to at most {MAX_RANK} dimensions")
    if tensor.nbytes > MAX_BYTES:
        raise TilingError(f"{name} has {tensor.size} elements of {tensor.dtype}, whose bytes overflow an int64 offset")


def _check_output(tensor: Tensor, output: Output) -> None:
    name, allowed = tensor.name, (output.dtype, *output.other_dtypes)
    if tensor.dtype not in allowed:
        raise OperatorError(f"{name} must have dtype {' or '.join(map(str, allowed))}, not {tensor.dtype}")
    if output.dynamic:
        if tensor.size < math.prod(output.shape):
            raise OperatorError(f"{name} must have room for {math.prod(output.shape)} elements, not {tensor.size}")
    elif (tensor.shape or (1,)) != (output.shape or (1,)):
        raise OperatorError(f"{name} must have shape {list(output.shape)}, not {list(tensor.shape)}")
    if tensor.size and _repeats_elements(tensor):
        raise OperatorError(f"{name} has strides {list(tensor.strides)}, so its elements share memory: make it dense")


def _resizable(tensor: Tensor) -> Tensor:
    """A dynamic output, dense or as a strided vector. Only in those do strides still describe a result of any shape."""
    if tensor.is_contiguous:
        return tensor
    axes = sorted((stride, size) for size, stride in tensor.axes if size > 1)
    if any(stride * size != following for (stride, size), (following, _) in itertools.pairwise(axes)):
        raise OperatorError(
            f"{tensor.name} has shape {list(tensor.shape)} and strides {list(tensor.strides)}, but it takes the shape "
            "of the result, so its elements must be evenly spaced: make it dense, or a vector"
        )
    return replace(tensor, shape=(tensor.size,), strides=(axes[0][0],))


def _repeats_elements(tensor: Tensor) -> bool:
    """Whether two axes, or one with no stride, provably reach the same element."""
    axes = [(size, stride) for size, stride in tensor.axes if size > 1]
    return tensor.span < tensor.size or any(
        not a or not b or (math.lcm(a, b) < m * a and math.lcm(a, b) < n * b)
        for (m, a), (n, b) in itertools.combinations(axes, 2)
    )


def _prove(plan: Plan) -> None:
    if plan.workspace_bytes > MAX_BYTES:
        raise TilingError(f"workspace_bytes would be {plan.workspace_bytes}, which overflows an int64")
    room = plan.workspace_bytes - plan.system_workspace_bytes
    for index, step in enumerate(plan.steps):
        for layout in step.ub:
            layout.require_fit(plan.target)
        for finding in prove("workspace", room, plan.regions_in(index)):
            raise TilingError(f"the workspace of {step.name} is unsound: {finding.message}")
