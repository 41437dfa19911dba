"""Device tensors and whole aclnn calls in a line each, made only of public `aivemu.acl` calls."""

import numpy as np

from aivemu import acl


class Memory:
    """A device copy of a dense array. `tensor(pick)` is the view that `pick(array)` would be on the host."""

    def __init__(self, array):
        self.array = np.array(array, order="C")
        status, self.pointer = acl.aclrtMalloc(self.array.nbytes)
        assert status == 0, acl.aclGetRecentErrMsg()
        assert acl.aclrtMemcpy(self.pointer, self.array.nbytes, self.array, self.array.nbytes) == 0

    def tensor(self, pick=lambda array: array, format=acl.ACL_FORMAT_ND):
        view, width = pick(self.array), self.array.itemsize
        offset = (view.ctypes.data - self.array.ctypes.data) // width if view.size else 0
        strides = [stride // width for stride in view.strides]
        tensor = acl.aclCreateTensor(view.shape, view.dtype, strides, offset, format, self.array.shape, self.pointer)
        assert tensor is not None, acl.aclGetRecentErrMsg()
        return tensor

    def read(self):
        result = np.empty_like(self.array)
        status = acl.aclrtMemcpy(result, result.nbytes, self.pointer, result.nbytes, acl.ACL_MEMCPY_DEVICE_TO_HOST)
        assert status == 0, acl.aclGetRecentErrMsg()
        return result


def described(shape, dtype="float32", **fields):
    """A tensor with no data, which is enough for a first phase."""
    return acl.aclCreateTensor(shape, dtype, **fields)


def first_phase(name, *arguments):
    return getattr(acl, f"{name}GetWorkspaceSize")(*arguments)


def queue(name, *arguments, stream=None):
    """Both phases, with no synchronization. Returns the workspace pointer."""
    status, size, executor = first_phase(name, *arguments)
    assert status == 0, acl.aclGetRecentErrMsg()
    workspace = acl.aclrtMalloc(size)[1] if size else None
    assert getattr(acl, name)(workspace, size, executor, stream) == 0, acl.aclGetRecentErrMsg()
    return workspace


def call(name, *arguments):
    """A whole call, which must succeed."""
    workspace = queue(name, *arguments)
    assert acl.aclrtSynchronizeStream(None) == 0, acl.aclGetRecentErrMsg()
    assert workspace is None or acl.aclrtFree(workspace) == 0


def refusal(name, *arguments):
    """The status and the message of a first phase that must fail."""
    status, size, executor = first_phase(name, *arguments)
    assert status != 0
    assert (size, executor) == (0, None)
    return status, acl.aclGetRecentErrMsg()
