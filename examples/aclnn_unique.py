"""aclnnUnique through the two-phase API: the calls of the vendor's C++ sample, in their order."""

import math
import sys

import numpy as np

from aivemu import acl


def check(status, call):
    if status != acl.ACL_SUCCESS:
        sys.exit(f"{call} failed. ERROR: {status}\n{acl.aclGetRecentErrMsg()}")


def init(device_id):
    check(acl.aclInit(None), "aclInit")
    check(acl.aclrtSetDevice(device_id), "aclrtSetDevice")
    status, stream = acl.aclrtCreateStream()
    check(status, "aclrtCreateStream")
    return stream


def create_tensor(host_data, shape, data_type):
    size = host_data.nbytes
    status, address = acl.aclrtMalloc(size, acl.ACL_MEM_MALLOC_HUGE_FIRST)
    check(status, "aclrtMalloc")
    check(acl.aclrtMemcpy(address, size, host_data, size, acl.ACL_MEMCPY_HOST_TO_DEVICE), "aclrtMemcpy")
    strides = [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]
    rank = len(shape)
    return address, acl.aclCreateTensor(shape, rank, data_type, strides, 0, acl.ACL_FORMAT_ND, shape, rank, address)


def read_back(address, shape, dtype):
    result = np.zeros(shape, dtype)
    check(acl.aclrtMemcpy(result, result.nbytes, address, result.nbytes, acl.ACL_MEMCPY_DEVICE_TO_HOST), "aclrtMemcpy")
    return result


def main():
    # 1. The device and a stream.
    device_id = 0
    stream = init(device_id)

    # 2. The input and the outputs. The caller owns them all, and valueOut has room for every element.
    shape = [8]
    self_address, self_tensor = create_tensor(np.arange(1, 9, dtype=np.float32), shape, acl.ACL_FLOAT)
    value_address, value_out = create_tensor(np.zeros(shape, np.float32), shape, acl.ACL_FLOAT)
    inverse_address, inverse_out = create_tensor(np.zeros(shape, np.int64), shape, acl.ACL_INT64)
    is_sorted, return_inverse = True, True

    # 3. The first phase checks and plans. The second queues the work, in a workspace that the caller provides.
    status, workspace_size, executor = acl.aclnnUniqueGetWorkspaceSize(
        self_tensor, is_sorted, return_inverse, value_out, inverse_out
    )
    check(status, "aclnnUniqueGetWorkspaceSize")
    workspace = None
    if workspace_size > 0:
        status, workspace = acl.aclrtMalloc(workspace_size, acl.ACL_MEM_MALLOC_HUGE_FIRST)
        check(status, "aclrtMalloc")
    check(acl.aclnnUnique(workspace, workspace_size, executor, stream), "aclnnUnique")

    # 4. Wait for the stream. A finding of the checker comes out here, as 361001.
    check(acl.aclrtSynchronizeStream(stream), "aclrtSynchronizeStream")

    # 5. The results. Where values repeat, aclGetViewShape(value_out) tells how many are valid.
    for i, value in enumerate(read_back(value_address, shape, np.float32)):
        print(f"result[{i}] is: {value:f}")
    for i, index in enumerate(read_back(inverse_address, shape, np.int64)):
        print(f"result1[{i}] is: {index}")

    # 6. The tensors, and then their memory.
    for tensor in (self_tensor, value_out, inverse_out):
        acl.aclDestroyTensor(tensor)
    for address in (self_address, value_address, inverse_address):
        acl.aclrtFree(address)
    if workspace_size > 0:
        acl.aclrtFree(workspace)
    acl.aclrtDestroyStream(stream)
    acl.aclrtResetDevice(device_id)
    acl.aclFinalize()


if __name__ == "__main__":
    main()
