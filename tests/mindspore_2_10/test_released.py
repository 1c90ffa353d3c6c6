"""The extension of tests/released. It runs here to share the support library's compiles."""

import pytest


@pytest.mark.full
def test_a_released_extension_works(checkout):
    run = ["run", "--experimental_convenience_symlinks=ignore", "//tests/released/extension:pinned_ops"]
    assert checkout.run(*run, "--", "tests/released/extension/script.py").stdout.splitlines()[-1] == "True"
