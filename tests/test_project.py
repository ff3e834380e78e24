"""The layout and the docs."""

import ast
import re
import shutil
import tomllib

import pytest
from helpers import ROOT

from core import limits

FORBIDDEN = {"core": {"ui", "pages", "app", "streamlit", "plotly", "core"}, "ui": {"pages", "app"}, "pages": {"app"}}
REFERENCES = {"sklearn", "statsmodels", "glum", "pickle"}
DOCS = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("layer", FORBIDDEN)
def test_imports_go_one_way(layer):
    """Inside core they are relative too, so that it works installed, as logitlab.core."""
    imported = set()
    for path in (ROOT / layer).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                imported |= {alias.name.split(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                assert node.level < len(path.relative_to(ROOT).parts), path
                imported |= set() if node.level else {node.module.split(".")[0]}
    assert "numpy" in imported
    assert not imported & (FORBIDDEN[layer] | REFERENCES)


def test_the_browser_and_the_reader_have_the_same_size_limit():
    config = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text("utf-8"))
    assert config["server"]["maxUploadSize"] * limits.MEGABYTE == limits.MAX_BYTES


@pytest.mark.parametrize(
    "path", [path for path in DOCS if "```python" in path.read_text("utf-8")], ids=lambda path: path.name
)
def test_the_docs_examples_run(path, tmp_path, monkeypatch):
    for folder in ("data", "tests/cases"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```python\n(.*?)```", path.read_text("utf-8"), re.DOTALL)
    scope = {}
    exec("\n".join(blocks), scope)
    assert "model" in scope


def test_the_docs_point_at_files_that_exist():
    targets = [(path, to) for path in DOCS for to in re.findall(r"\]\((?!http)([^)#]+)", path.read_text("utf-8"))]
    assert targets
    assert [to for path, to in targets if not (path.parent / to).exists()] == []
