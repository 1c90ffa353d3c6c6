import pytest

from harness.paths import CORPUS_SLIPS, ROOT


@pytest.fixture(scope="session")
def generated_corpus(opgen, corpus, tmp_path_factory):
    source, out = corpus / "mindspore-2.4", tmp_path_factory.mktemp("corpus")
    result = opgen(
        "generate",
        *CORPUS_SLIPS,
        f"--out={out}",
        f"--aclnn_config={source}/aclnn_config.yaml",
        source / "yaml",
    )
    assert result.status == 0, result.stderr
    return out


@pytest.fixture(scope="session")
def generated_catalog(opgen, tmp_path_factory):
    out = tmp_path_factory.mktemp("catalog")
    result = opgen("generate", "--strict", f"--out={out}", ROOT / "ops")
    assert result.status == 0, result.stderr
    return out
