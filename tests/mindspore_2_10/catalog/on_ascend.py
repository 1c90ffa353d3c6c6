import json
import os
import tempfile
import unittest
from unittest import mock

import catalog
import mindspore as ms
from any_device import Behaviour, Values  # noqa: F401
from cases import floats

ms.set_device("Ascend")


def launched_by(work):
    """The aclnn kernels that `work` launches."""
    ms.runtime.synchronize()
    with (
        tempfile.NamedTemporaryFile() as file,
        mock.patch.dict(os.environ, OPGEN_HOST_ASCEND_TRACE=file.name),
    ):
        work()
        ms.runtime.synchronize()
        return [json.loads(line)["kernel"] for line in file]


class Launches(unittest.TestCase):
    def test_the_ops_go_through_aclnn(self):
        x, bias = ms.Tensor(floats(2, 3)), ms.Tensor(floats(2))
        self.assertEqual(launched_by(lambda: catalog.concat((x, x))), ["aclnnCat"])
        self.assertEqual(launched_by(lambda: catalog.transpose(x, (1, 0))), [])
        self.assertEqual(launched_by(lambda: catalog.dense(x, x, bias)), ["aclnnMatmul", "aclnnAdd"])
        self.assertEqual(launched_by(lambda: ms.jit(catalog.dense)(x, x, bias)), ["aclnnCatalogDense"])
