import os
import shutil
import site
import subprocess
import sys
import venv
import zipfile

import pytest
from helpers import CASES, ROOT, case

from benchmarks.servers import serving
from core import fit


def install(folder):
    """The commands of a copy installed from a git URL. It borrows this environment's libraries."""
    shutil.copytree(ROOT, folder / "source", ignore=shutil.ignore_patterns(".git", ".venv", "*_cache", "__pycache__"))
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in (["init"], ["add", "."], [*identity, "commit", "-m", "copy"]):
        subprocess.run(["git", *command], cwd=folder / "source", check=True, capture_output=True)
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", f"git+{(folder / 'source').as_uri()}"], cwd=folder, check=True)
    (wheel,) = folder.glob("*.whl")
    assert {name.split("/")[0].split("-")[0] for name in zipfile.ZipFile(wheel).namelist()} == {"logitlab"}
    venv.create(folder / "env")
    scripts = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
    subprocess.run([*pip, "--python", str(folder / "env"), "install", "--no-deps", str(wheel)], check=True)
    (packages,) = (folder / "env").glob("[Ll]ib/**/site-packages")
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    shutil.rmtree(folder / "source")
    return scripts


def test_an_installed_copy_runs_from_any_folder(visit, tmp_path):
    installed = install(tmp_path)
    program = f"from logitlab.core import *; print(fit(read_table({str(CASES / 'clean.csv')!r}), 'cured').deviance)"
    printed = subprocess.check_output([installed / "python", "-c", program], cwd=tmp_path)
    assert float(printed) == pytest.approx(42.059507)
    (tmp_path / "model.json").write_text(fit(case("clean"), "cured").to_json(), "utf-8")
    scoring = [installed / "logitlab", "score", "model.json", CASES / "clean.csv", "-o", "out.csv"]
    subprocess.run(scoring, cwd=tmp_path, check=True)
    assert (tmp_path / "out.csv").read_text("utf-8").startswith("dose,age,cured,probability,")
    with serving([str(installed / "logitlab"), "--no-browser", "--port={port}"], folder=tmp_path) as server:
        app = visit("learn?lesson=5", server.url).shows("2.93%").go("Playground").at_epoch(500)
        assert app.page.get_by_text("Deploy").count() == 0  # so its own configuration was found


def test_streamlit_run_works_too(visit):
    command = [sys.executable, "-m", "streamlit", "run", "app.py", "--server.port={port}", "--server.headless=true"]
    with serving(command) as server:
        visit("evaluate", server.url).shows("113 test rows").go("Playground").at_epoch(500)
