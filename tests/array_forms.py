"""Arrays that hold the same numbers in awkward layouts. Only `make debug-test` notices an unaligned read."""

import numpy as np


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


FORMS = {
    "strided": lambda array: np.repeat(array, 3, axis=0)[::3],
    "backwards": lambda array: array[::-1].copy()[::-1],
    "read-only": read_only,
    "byte-swapped": lambda array: array.astype(array.dtype.newbyteorder()),
    "unaligned": lambda array: np.frombuffer(b"x" + array.tobytes(), array.dtype, offset=1).reshape(array.shape),
    "list": np.ndarray.tolist,
    "tuple": tuple,
}
