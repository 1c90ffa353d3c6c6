import shlex

from harness.bazel import SHARED_CACHE
from harness.manual import commands_in, files_in
from harness.scratch import changed


def test_its_example_links_and_prints_what_it_shows(checkout):
    ((command, output),) = commands_in("README.md")
    flags = f"--disk_cache={SHARED_CACHE}", "--remote_download_all"
    checkout.run("clean")
    with changed(checkout, files_in("README.md")):
        assert checkout.run(*shlex.split(command)[1:], *flags).stdout == output
