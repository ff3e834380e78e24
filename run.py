"""Set up and start Logit Lab. It needs only Python 3.14 or later.

python3 run.py [--share] [--data FOLDER] [--port N]   start the app
python3 run.py --public-url URL [--data FOLDER]       serve a course from behind a proxy
python3 run.py FILE                                   start it on a table, a project or a saved model
python3 run.py score MODEL FILE -o OUT                score a file with a saved model
python3 run.py test [PYTEST ARGUMENTS]                lint, check types, and test
python3 run.py bench [PART ...]                       print the table of speeds
"""

import os
import re
import shutil
import subprocess
import sys
import venv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 14)
TYPESCRIPT = "typescript@7.1"


def python(*arguments: str, folder: Path = ROOT) -> None:
    code = subprocess.call([str(PYTHON), *arguments], cwd=folder)
    if code:
        sys.exit(code)


def has_environment() -> bool:
    """One that an older Python made cannot run this code, and a failed attempt leaves one without pip."""
    if not PYTHON.with_stem("pip").exists():
        return False
    made_by = re.search(r"^version\w* = (\d+)\.(\d+)", (ENVIRONMENT / "pyvenv.cfg").read_text("utf-8"), re.MULTILINE)
    return made_by is not None and tuple(map(int, made_by.groups())) >= OLDEST_PYTHON


def install(*lists: str) -> None:
    """Runs pip only when a list has changed, so that later starts need no network."""
    if not has_environment():
        venv.create(ENVIRONMENT, clear=True, with_pip=True)
    stamps = {ENVIRONMENT / f"installed-{name.replace('/', '-')}": (ROOT / name).read_text("utf-8") for name in lists}
    if any(not stamp.exists() or stamp.read_text("utf-8") != wanted for stamp, wanted in stamps.items()):
        print("Installing. This takes a minute or two, once.", flush=True)
        python("-m", "pip", "install", "--quiet", *(f"--requirement={name}" for name in lists))
        for stamp, wanted in stamps.items():
            stamp.write_text(wanted, "utf-8")


def install_browser() -> None:
    if any(map(shutil.which, ("chromium-headless-shell", "chromium", "chromium-browser"))):
        return
    if shutil.which("apt-get") and os.geteuid() == 0 and "ID=debian" in Path("/etc/os-release").read_text("utf-8"):
        subprocess.check_call(["apt-get", "update", "-qq"])
        subprocess.check_call(["apt-get", "install", "-qq", "-y", "--no-install-recommends", "chromium-headless-shell"])
    else:
        python("-m", "playwright", "install", "--with-deps", "chromium")


def check_scripts() -> None:
    """The types in the browser's scripts. Users do not need Node, so neither do the tests."""
    npm, folder = shutil.which("npm"), ENVIRONMENT / TYPESCRIPT
    if not npm:
        print("Skipped the scripts' type check: Node is not installed.", flush=True)
        return
    compiler = folder / "node_modules" / "typescript" / "bin" / "tsc"
    if not compiler.exists():
        subprocess.check_call([npm, "install", "--silent", "--no-save", f"--prefix={folder}", TYPESCRIPT])
    if subprocess.call(["node", str(compiler), "--project", str(ROOT / "jsconfig.json")]):
        sys.exit(1)


def compile_sources() -> None:
    """Where Python is told to write no bytecode, every server and command that starts would compile it all again."""
    python("-m", "compileall", "-q", "core", "ui", "pages")


def main(arguments: list[str]) -> None:
    if sys.version_info[:2] < OLDEST_PYTHON:
        sys.exit("Logit Lab needs Python 3.14 or later.")
    if arguments[:1] == ["test"]:
        install("requirements.txt", "tests/requirements.txt")
        install_browser()
        python("-m", "ruff", "check", ".")
        python("-m", "ruff", "format", "--check", ".")
        with ThreadPoolExecutor() as beside:  # mypy uses one core, and on a fresh copy for a minute
            types = beside.submit(python, "-m", "mypy")
            check_scripts()
            compile_sources()
            python("-m", "pytest", "--numprocesses=2", "--dist=worksteal", *arguments[1:])
            types.result()
    elif arguments[:1] == ["bench"]:
        install("requirements.txt", "tests/requirements.txt", "benchmarks/requirements.txt")
        install_browser()
        compile_sources()
        python("-m", "benchmarks", *arguments[1:])
    else:
        install("requirements.txt")
        command = [str(PYTHON), str(ROOT / "launch.py"), *arguments]
        if os.name == "posix":  # become the server, so that stopping this process stops it
            os.execv(PYTHON, command)
        sys.exit(subprocess.call(command))


if __name__ == "__main__":
    main(sys.argv[1:])
