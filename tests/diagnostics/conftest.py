import pytest
import yaml

from opgen import yaml_loader


@pytest.fixture(params=["libyaml", "python"])
def parser(request, monkeypatch):
    """Runs a test with each of PyYAML's parsers."""
    if request.param == "python":
        monkeypatch.setattr(yaml_loader, "_Parser", yaml.BaseLoader)
    elif not yaml.__with_libyaml__:
        pytest.skip("this PyYAML has no libyaml")
    return request.param


@pytest.fixture(scope="session")
def read_tree():
    """Gives the bytes of each file below a folder, by relative path."""
    return lambda root: {str(p.relative_to(root)): p.read_bytes() for p in root.rglob("*") if p.is_file()}
