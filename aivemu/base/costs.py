"""The parameters of the cost model. Whatever is computed from them is an estimate."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Costs:
    vector_start_cycles: float
    repeat_cycles: float
    core_bytes_per_us: float
    gm_bytes_per_us: float
    transfer_start_us: float
    row_us: float
    scalar_cycles: float = 4
    barrier_us: float = 1.0
    launch_us: float = 3.0


COSTS = {
    "950": Costs(29, 2, 35e3, 1.6e6, 0.02, 0.001),
    "A2": Costs(22, 1, 43e3, 1.6e6, 0.02, 0.001),
    "910": Costs(22, 1, 30e3, 1.0e6, 0.02, 0.001),
}
