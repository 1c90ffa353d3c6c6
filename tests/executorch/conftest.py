import pytest

from harness import torch_schemas


@pytest.fixture(scope="session")
def native_functions(corpus):
    """Only the corpus needs it."""
    return torch_schemas.native_functions()
