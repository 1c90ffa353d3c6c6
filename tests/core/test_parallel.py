import os
import threading

import pytest

from opgen.parallel import render_in_parallel


@pytest.fixture(autouse=True)
def three_cores(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 3)
    monkeypatch.setattr(threading, "active_count", lambda: 1)


@pytest.mark.parametrize(("count", "processes"), [(199, 1), (200, 2), (1000, 3)])
def test_each_item_is_rendered_once_and_in_order(count, processes):
    files = render_in_parallel(lambda items: {str(item): str(os.getpid()) for item in items}, range(count))
    assert list(files) == [*map(str, range(count))]
    assert len(set(files.values())) == processes


@pytest.mark.parametrize("bad", [0, 299])
def test_an_error_in_any_share_reaches_the_caller(bad):
    with pytest.raises(ZeroDivisionError):
        render_in_parallel(lambda items: {str(1 / (item - bad)): "" for item in items}, range(300))
