"""What an instruction needs to know of a tensor."""

from __future__ import annotations

from aivemu.base.dtypes import DType
from aivemu.base.regions import Region, Window
from aivemu.core import running
from aivemu.gm.bank import Bank

_VECCALC = 11


class Home:
    """The bytes that a tensor and its views may touch: a UB buffer, or a kernel argument's GM."""

    __slots__ = ("bank", "freed", "hi", "lo", "position", "region", "tag", "window")

    def __init__(self, bank: Bank, lo: int, hi: int, window: Window | None = None, region: Region | None = None):
        self.bank, self.lo, self.hi = bank, lo, hi
        self.window = window
        self.region = region
        self.position, self.tag = _VECCALC, 0
        self.freed: tuple[str, int] | None = None
        """Where a queue's buffer was given back."""


class Operand:
    __slots__ = ("address", "dtype", "home")
    address: int
    dtype: DType
    home: Home


def name_of(tensor: Operand) -> str:
    """What the user calls a tensor: its parameter if it is in GM, else a variable in the kernel's frames."""
    home = tensor.home
    if home.window is not None:
        region = home.region or home.window.region_at(tensor.address, running.current_block().phase)
        return f"{home.window.name}.{region.name}" if region else home.window.name
    frame = running.kernel_frame()
    best = None
    for _ in range(4):
        variables = dict(frame.f_locals)
        for name, value in list(variables.items()):
            if isinstance(value, list | tuple):
                variables.update({f"{name}[{position}]": item for position, item in enumerate(value[:8])})
            elif isinstance(fields := getattr(value, "__dict__", None), dict) and not callable(value):
                variables.update({f"{name}.{field}": item for field, item in fields.items()})
        for name, value in variables.items():
            if isinstance(value, Operand) and getattr(value, "home", None) is home:
                if value.address == home.lo:
                    return name
                best = best or name
        if best or frame.f_back is None:
            break
        frame = frame.f_back
    return best or f"the UB buffer at byte {home.lo}"
