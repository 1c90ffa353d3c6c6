"""Real ops whose launches are hand-written upstream, and here a line of the table. Compiled, not run."""

from pathlib import Path

import yaml

from harness.compiler import compiler, including

ENTRIES = yaml.safe_load(Path(__file__).with_name("custom_ops.yaml").read_text())


def test_they_need_no_customize_function(opgen, corpus, tmp_path):
    ops, table = {}, {}
    for path in (corpus / "mindspore-custom-ops").rglob("*_op.yaml"):
        for name, op in yaml.load(path.read_text(), yaml.BaseLoader).items():
            if name in ENTRIES:
                class_name = f"Op{len(ops)}"
                ops[name] = op | {"dispatch": {"enable": True, "CPU": "None"}, "class": {"name": class_name}}
                table[class_name] = ENTRIES[name]
    assert ops.keys() == ENTRIES.keys()
    (tmp_path / "all_op.yaml").write_text(yaml.dump(ops, sort_keys=False))
    (tmp_path / "aclnn_config.yaml").write_text(yaml.dump(table))
    out = tmp_path / "out"
    result = opgen("generate", "--target=mindspore-2.10", f"--out={out}", tmp_path / "all_op.yaml")
    assert result.status == 0, result.stderr
    compiler(out, f"-I{out}/include", "-fsyntax-only", text=including(out.glob("src/*/op_def.cc")))
