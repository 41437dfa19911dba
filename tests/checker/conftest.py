import pytest


@pytest.fixture(autouse=True)
def on_the_warm_device(dev):
    return dev


@pytest.fixture(params=["free", "chaos", "serial"])
def any_schedule(request, configure):
    return configure(schedule=request.param, seed=3)
