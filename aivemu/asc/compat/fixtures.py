"""A pytest plugin with the fixtures that pyasc's test suites expect. A suite's own fixture of that name wins."""

from __future__ import annotations

import pytest

from aivemu.asc.runtime.config import Backend, Platform


@pytest.fixture
def backend() -> Backend:
    return Backend.Model


@pytest.fixture
def platform() -> Platform:
    return Platform.Ascend910B1
