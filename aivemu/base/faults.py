"""Faults that the emulator can inject into any kernel."""

from __future__ import annotations

import os
from dataclasses import dataclass

from aivemu.base.findings import Line

SYNC_FAULTS = ("barrier", "flag", "queue", "publish")
REGION_FAULTS = ("overlap", "shrink")
CORE_FAULTS = ("stall", "kill")


@dataclass(frozen=True)
class Fault:
    """One injected fault.

    - `barrier`, `flag`, `queue`: the sync at `file`:`line` gives no order. `publish`: the publication there
      waits for nothing before it, and so releases nothing.
    - `overlap`: `region` is moved onto the region `onto`. `shrink`: `region` loses its last `nbytes`.
    - `stall`: block `core` sleeps `seconds` at its first GM access. `kill`: its process is killed there.
    """

    kind: str
    file: str = ""
    line: int = 0
    region: str = ""
    onto: str = ""
    nbytes: int = 32
    core: int = 0
    seconds: float = 0.2

    def hits(self, kind: str, line: Line) -> bool:
        """`file` may be any tail of the path, such as `dedup.py`."""
        return (kind, line[1]) == (self.kind, self.line) and (os.sep + line[0]).endswith(
            os.sep + self.file.lstrip(os.sep)
        )
