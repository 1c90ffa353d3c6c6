import re

from harness.paths import ROOT

README = (ROOT / "README.md").read_text(encoding="utf-8")


def block(language):
    return re.search(rf"```{language}\n(.*?)```", README, re.DOTALL)[1]


def test_its_command_turns_its_yaml_into_its_cpp(opgen, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ops").mkdir()
    (tmp_path / "ops/relu_op.yaml").write_text(block("yaml"))
    arguments = re.search(r"`opgen (generate [^`]*)`", README)[1].split()
    assert opgen(*arguments, "--strict").status == 0
    source = tmp_path / "generated/mindspore/ops/kernel/ascend/pyboost/auto_generate/relu.cc"
    assert block("cpp") in source.read_text()


def test_the_links_of_the_manual_lead_somewhere():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    links = [
        page.parent / link
        for page in pages
        for link in re.findall(
            r"\]\((?!\w+:)([^)#]+)", re.sub(r"(?s)```.*?```", "", page.read_text(encoding="utf-8"))
        )
    ]
    assert [link for link in links if not link.exists()] == []
    assert set(pages[1:]) <= set(links)
