from pathlib import Path

import mindspore as ms
import pinned_ops

ms.set_device("CPU")
x = ms.Tensor([1.0, 2.0])


@ms.jit
def compiled(x):
    return pinned_ops.pinned_scale(x, 4.0)


assert pinned_ops.pinned_scale(x).tolist() == [2, 4]
assert pinned_ops.pinned_scale(x, factor=3, shift=1).tolist() == [4, 7]
assert pinned_ops.pinned_scale_op(x, 5.0).tolist() == [5, 10]
assert pinned_ops.PinnedScale()(x).tolist() == [2, 4]
assert compiled(x).tolist() == [4, 8]
assert ms.grad(pinned_ops.pinned_scale)(x).tolist() == [2, 2]
assert pinned_ops.pinned_alias(x).tolist() == [3, 6]
assert Path(pinned_ops.__file__).with_suffix(".pyi").read_text().startswith("# My own stubs.")
try:
    pinned_ops.pinned_scale(ms.Tensor(1.0))
except ValueError as error:
    print("must not be a scalar" in str(error))
