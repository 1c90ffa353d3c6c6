import mindspore as ms
from any_device import Behaviour, Values  # noqa: F401

ms.set_device("CPU")
