"""`logitlab score`."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from helpers import CASES, ROOT, case

import run
from core import command, fit, read_table
from core.errors import Answer, Question

NEW = "dose,age\n0.9,62\n\n0.1,31\n"


@pytest.fixture(scope="module")
def model():
    return fit(case("clean"), "cured")


@pytest.fixture(autouse=True)
def folder(model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("model.json").write_text(model.to_json(), "utf-8")
    Path("new.csv").write_text(NEW, "utf-8")
    return tmp_path


def score(line):
    command.score(shlex.split(line))


def refusal(line):
    """The one line that is printed. Nothing in the folder may change."""
    before = {path: path.read_bytes() for path in Path().iterdir()}
    with pytest.raises(SystemExit) as stop:
        score(line)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
    (message,) = stop.value.code.splitlines()
    return message


def test_the_launcher_writes_the_downloads_bytes_without_streamlit(model):
    words = [sys.executable, "-X", "importtime", ROOT / "launch.py", "score", "model.json", "new.csv", "-o", "out.csv"]
    done = subprocess.run(words, capture_output=True, text=True, check=True)
    assert Path("out.csv").read_bytes() == model.predict(read_table("new.csv")).to_csv()
    assert "Wrote 3 rows to out.csv: 2 scored" in done.stderr
    assert "streamlit" not in done.stderr


def test_the_launcher_fails_with_one_line():
    words = [sys.executable, ROOT / "launch.py", "score", "model.json", "absent.csv", "-o", "out.csv"]
    done = subprocess.run(words, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n"), "absent.csv" in done.stderr) == (1, 1, True)


def test_run_hands_on_the_arguments(monkeypatch):
    monkeypatch.setattr(run, "install", lambda *lists: None)
    monkeypatch.setattr(os, "execv", lambda program, words: sys.exit(words))
    monkeypatch.setattr(subprocess, "call", lambda words: words)
    with pytest.raises(SystemExit) as stop:
        run.main(["score", "model.json", "new.csv", "-o", "out.csv"])
    assert stop.value.code[2:] == ["score", "model.json", "new.csv", "-o", "out.csv"]


def test_a_name_that_ends_in_xlsx_gets_a_workbook():
    score("model.json new.csv new.csv -o OUT.XLSX")
    assert pd.read_excel("OUT.XLSX", engine="openpyxl").age.fillna(0).tolist() == [62, 0, 31] * 2


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("model.json new.csv -o ./new.csv", "overwrite new.csv"),
        ("model.json new.csv -o model.json", "overwrite model.json"),
        ("model.json new.csv -o .", "is a folder"),
        ("model.json new.csv -o nowhere/out.csv", "no folder nowhere"),
        ("new.csv model.json -o out.csv", "not a model file"),
        ("absent new.csv -o out.csv", "no file at 'absent'"),
        ("model.json new.csv -o out.csv --sheet Results", "no sheet"),
        ("model.json new.csv -o out.csv --type age=colour", "type must be"),
        ("model.json new.csv -o out.csv --header-row 0", "“dose”"),
    ],
)
def test_bad_input_is_one_line_and_writes_nothing(line, words):
    assert words in refusal(line)


def test_another_name_for_the_input_is_not_overwritten():
    os.link("new.csv", "twin.csv")
    assert "overwrite" in refusal("model.json new.csv -o twin.csv")


def test_a_failed_write_leaves_the_old_file(monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    Path("out.csv").write_text("yesterday's")
    monkeypatch.setattr(Path, "replace", full)
    assert "out.csv cannot be written: No space" in refusal("model.json new.csv -o out.csv")


def test_the_options_override_the_reading(model):
    Path("odd.txt").write_bytes("Отчёт\nдата\tdose\tage\n1\t0,900\t62\n2\t0,100\t-9\n3\t0,100\t-8\n".encode("cp1251"))
    score(
        "model.json odd.txt -o out.csv --encoding cp1251 --separator tab --decimal comma --header-row 2 "
        "--type дата=text --missing age=-9 --missing age=-8"
    )
    frame = pd.read_csv("out.csv", sep=";", decimal=",")
    assert frame.probability[0] == pytest.approx(model.predict(read_table("new.csv")).probability[0])
    assert frame.note.str.contains("median", na=False).tolist() == [False, True, True]


@pytest.mark.parametrize(
    ("answer", "keyword"),
    [
        (Answer("Day first", "types", "date, day first", "Seen on"), {"types": {"Seen on": "date, day first"}}),
        (Answer("A number", "types", "number", "-a=b"), {"types": {"-a=b": "number"}}),
        (Answer("Missing", "missing", ["-9", "99"], "age"), {"missing": {"age": ["-9", "99"]}}),
        (Answer("Real", "missing", [], "age"), {"missing": {"age": []}}),
        (Answer("Comma", "decimal", ","), {"decimal": ","}),
        (Answer("Tabs", "separator", "\t"), {"separator": "\t"}),
        (Answer("No header", "header_row", 0), {"header_row": 0}),
    ],
)
def test_a_questions_answer_can_be_typed_back(answer, keyword, monkeypatch):
    def asking(files, **overrides):
        if keyword.items() <= overrides.items():
            return read_table(CASES / "clean.csv")
        raise Question("Which is it?", answer)

    monkeypatch.setattr(command, "read_table", asking)
    message = refusal("model.json new.csv -o out.csv")
    options = message.partition("Which is it? Run the command again with ")[2].removesuffix(f" ({answer.label}).")
    score(f"model.json new.csv -o out.csv {options}")
    assert Path("out.csv").exists()


@pytest.mark.parametrize(
    ("made_by", "usable"), [("3.11.7", False), ("3.9.18", False), ("3.14.8", True), ("3.15.1", True)]
)
def test_run_makes_again_an_environment_of_an_older_python(tmp_path, monkeypatch, made_by, usable):
    (tmp_path / "pip").touch()
    (tmp_path / "pyvenv.cfg").write_text(f"home = /usr/bin\nversion = {made_by}\n")
    monkeypatch.setattr(run, "ENVIRONMENT", tmp_path)
    monkeypatch.setattr(run, "PYTHON", tmp_path / "python")
    assert run.has_environment() == usable
