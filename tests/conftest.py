import pytest
from hypothesis import HealthCheck, settings

import aivemu

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")

DEFAULTS = {"cores": 8, "soc": "950", "ub_size": None, "check": "error", "schedule": "free", "seed": None}


@pytest.fixture(scope="session")
def warm_device():
    device = aivemu.Device(**DEFAULTS)
    yield device
    device.close()


@pytest.fixture
def dev(warm_device):
    """A warm 8-core 950, selected for the test."""
    with warm_device.configure(**DEFAULTS, timeout=120, trace=False).use():
        yield warm_device


@pytest.fixture
def configure(dev):
    return dev.configure
