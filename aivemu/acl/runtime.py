"""Start-up and devices. Device 0 is the innermost open `aivemu.Device`, or else the default one."""

from __future__ import annotations

from typing import Any

from aivemu.acl.enums import aclError
from aivemu.acl.status import c_call, record_failure
from aivemu.acl.streams import synchronize_device
from aivemu.base.current import current_device
from aivemu.base.errors import UsageError

_BAD_DEVICE = aclError.ACL_ERROR_RT_INVALID_DEVICEID


@c_call()
def aclInit(configPath: Any = None) -> None:
    """There is nothing to set up, so it may be left out or repeated. `configPath` is not read."""


@c_call()
def aclFinalize() -> None:
    synchronize_device()


def require_device(deviceId: Any) -> None:
    if deviceId != 0:
        raise UsageError(f"deviceId must be 0, not {deviceId!r}: choose among devices with `with aivemu.Device(...)`")


@c_call(invalid=_BAD_DEVICE)
def aclrtSetDevice(deviceId: Any) -> None:
    require_device(deviceId)
    current_device()


@c_call(invalid=_BAD_DEVICE)
def aclrtResetDevice(deviceId: Any) -> None:
    """It waits for the device's streams. The cores stay warm."""
    require_device(deviceId)
    synchronize_device()


@c_call(None)
def aclrtGetDevice() -> int:
    return 0


@c_call(None)
def aclrtGetDeviceCount() -> int:
    return 1


@c_call()
def aclrtSynchronizeDevice() -> None:
    synchronize_device()


def aclrtGetSocName(*_: Any) -> str | None:
    try:
        return f"Ascend{current_device().soc}"
    except Exception as error:
        record_failure("aclrtGetSocName", error, _BAD_DEVICE)
        return None
