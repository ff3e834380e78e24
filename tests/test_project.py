"""The layout and the docs."""

import ast
import re
import shutil
import subprocess
from collections import defaultdict
from graphlib import TopologicalSorter

import pytest
from helpers import ROOT

from ui import assets

FORBIDDEN = {"core": {"ui", "pages", "app", "streamlit", "plotly", "core"}, "ui": {"pages", "app"}, "pages": {"app"}}
REFERENCES = {"sklearn", "statsmodels", "glum", "pickle"}
SOURCE = [path for layer in FORBIDDEN for path in (ROOT / layer).rglob("*.py")]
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


def own_imports(path):
    """The project's files that this one imports, wherever in it and even if only for types."""
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            source = (path.parents[node.level - 1] if node.level else ROOT).joinpath(*(node.module or "").split("."))
            for alias in node.names:
                tried = (source / f"{alias.name}.py", source.with_suffix(".py"), source / "__init__.py")
                yield from [file for file in tried if file.is_file()][:1]


def folder_of(path):
    return path.relative_to(ROOT).parts[:2]


@pytest.mark.parametrize("part_of", [folder_of, str], ids=["folders", "files"])
def test_no_imports_form_a_circle(part_of):
    graph = defaultdict(set)
    for path in SOURCE:
        graph[part_of(path)] |= set(map(part_of, own_imports(path))) - {part_of(path)}
    order = list(TopologicalSorter(graph).static_order())  # raises, naming the circle
    assert order.index(part_of(ROOT / "core/models/scoring.py")) < order.index(
        part_of(ROOT / "pages/predict/download.py")
    )


def test_the_mathematics_knows_nothing_of_tables_or_settings():
    used = {folder_of(file)[1] for path in ROOT.glob("core/fitting/*.py") for file in own_imports(path)}
    assert used == {"fitting", "parallel.py", "streams.py", "types.py", "errors.py"}


def test_chance_comes_only_from_the_named_streams():
    def makes_a_generator(path):
        calls = (node.func for node in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(node, ast.Call))
        return any(ast.unparse(call).endswith(("default_rng", "RandomState")) for call in calls)

    assert [path.name for path in SOURCE if makes_a_generator(path)] == ["streams.py"]


@pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed")
def test_the_page_script_is_one_valid_module():
    """Its files are joined end to end, so no two may declare the same name."""
    script = assets.SOURCES["app.js"]()
    sources = [*ROOT.glob("core/**/*.js"), *ROOT.glob("ui/**/*.js")]
    assert all(path.read_text("utf-8").splitlines()[1] in script for path in sources)
    subprocess.run(["node", "--input-type=module", "--check"], input=script.encode(), check=True)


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
