import pytest

from harness.paths import CORPUS
from opgen import cli

_SLOWEST = "mindspore_2_10"
_FIRST = ("e2e", _SLOWEST, "pytorch", "incremental")  # So that quick folders fill the end.


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="also run the heavy tests")


@pytest.hookimpl(tryfirst=True)  # Before xdist reads the groups.
def pytest_collection_modifyitems(config, items):
    for item in items:
        # The tests of a folder share costly fixtures, so one process runs them all, but for the slowest's.
        folder = item.path.parent.name
        item.add_marker(pytest.mark.xdist_group(item.path.stem if folder == _SLOWEST else folder))
    order = {folder: place for place, folder in enumerate(_FIRST)}
    items.sort(key=lambda item: order.get(item.path.parent.name, len(order)))
    if not config.getoption("--full"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("full")])
        items[:] = [item for item in items if not item.get_closest_marker("full")]


@pytest.fixture(scope="session")
def corpus():
    if not CORPUS.is_dir():
        pytest.skip("the corpus of third-party inputs is absent; set OPGEN_SHARED to its parent")
    return CORPUS


@pytest.fixture(scope="session")
def opgen():
    """Runs the command line in this process, and gives its `status`, `stdout` and `stderr`."""
    return lambda *arguments: cli.run([str(argument) for argument in arguments])
