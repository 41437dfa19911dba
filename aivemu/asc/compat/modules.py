"""pyasc's module tree. Its language is spread over many modules; each of ours offers the whole of it."""

from __future__ import annotations

import sys
from importlib.machinery import ModuleSpec
from types import ModuleType, SimpleNamespace
from typing import Any

from aivemu import asc
from aivemu.asc import adv, cube
from aivemu.asc.lib import runtime
from aivemu.asc.runtime import config
from aivemu.base import dtypes

_LANGUAGE_PARTS = {
    "core": "array constexpr dtype enums ir_value memory_allocator ops properties range struct tensor types utils",
    "fwk": "tpipe",
    "basic": """block_sync cache common data_copy determine_compute_sync dump_tensor list_tensor proposal scalar
        set_atomic sys_var vec_binary vec_binary_scalar vec_brcb vec_cmpsel vec_duplicate vec_gather vec_gather_mask
        vec_reduce vec_scatter vec_ternary_scalar vec_transpose vec_unary vec_vconv""",
    "adv": "activation math matmul normalization quantization sort tiling types",
}


def _public(module: ModuleType) -> dict[str, Any]:
    return {name: getattr(module, name) for name in module.__all__}


def _add(path: str, members: dict[str, Any]) -> ModuleType:
    module = sys.modules.setdefault(path, ModuleType(path))
    vars(module).update(members, __path__=[], __all__=list(members))
    module.__spec__ = module.__spec__ or ModuleSpec(path, None, is_package=True)
    parent, _, name = path.rpartition(".")
    if parent:
        # As in pyasc, a function such as `range` hides the module of the same name.
        vars(sys.modules[parent]).setdefault(name, module)
    return module


def populate() -> None:
    """Fill the module `asc`, which is being imported, and add all that lies below it."""
    known_types = {dtype.name: dtype for dtype in dtypes.DTYPES} | {"bool_": dtypes.int8}
    known_types |= {name: getattr(asc, name) for name in ("half", "float_", "double", "int_")}
    language = _public(asc) | {"KnownTypes": SimpleNamespace(**known_types)}
    del language["adv"]
    root = _add("asc", language)
    _add("asc.language", language)
    for part, modules in _LANGUAGE_PARTS.items():
        members = _public(adv) if part == "adv" else language
        sys.modules[f"asc.{part}"] = vars(root)[part] = _add(f"asc.language.{part}", members)
        for name in modules.split():
            _add(f"asc.language.{part}.{name}", members)
    _add("asc.runtime", {})
    _add("asc.runtime.config", _public(config))
    _add("asc.runtime.jit", {"jit": asc.jit})
    _add("asc.lib", {})
    _add("asc.lib.runtime", _public(runtime))
    _add("asc.lib.host", cube.refusals(cube.HOST, "asc.lib.host"))
