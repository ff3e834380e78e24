"""`logitlab score`, and what `logitlab FILE` checks before it starts."""

import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import CASES, ROOT, case

import run
from core import fit, read_table
from core.command import score as command
from core.errors import Answer, Question
from ui.launcher.files import check_files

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
    assert [name for name in ("streamlit", "plotly", "docx", "Reading [") if name in done.stderr] == []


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
        ("model.json new.csv -o out.json", ".csv, .tsv or .xlsx"),
        ("model.json new.csv -o .", "is a folder"),
        ("model.json new.csv -o nowhere/out.csv", "no folder nowhere"),
        ("new.csv model.json -o out.csv", "not a model file"),
        ("absent new.csv -o out.csv", "no file at 'absent'"),
        ("model.json new.csv -o out.csv --sheet Results", "no sheet"),
        ("model.json new.csv -o out.csv --type age=colour", "type must be"),
        ("model.json new.csv -o out.csv --header-row 0", "“dose”"),
        ("model.json new.csv -o out.csv --threshold 50", "above 0 and below 1"),
        ("model.json new.csv -o out.csv --top 0", "whole number from 1"),
        ("model.json new.csv -o out.csv --columns dose,id", "no column “id”"),
        ("model.json new.csv -o out.csv --columns dose --drop dose", "No column is chosen"),
        ("model.json new.csv -o out.csv --rename predicted=age", "Two columns would be called “age”"),
        ("model.json new.csv -o out.csv --rename predicted=", "1 to 255 characters"),
    ],
)
def test_bad_input_is_one_line_and_writes_nothing(line, words):
    assert words in refusal(line)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such names")
@pytest.mark.parametrize("name", ["/dev/fd/{}", "link"])
def test_an_open_stream_is_added_to(name):
    Path("log.txt").write_text("earlier\n")
    with Path("log.txt").open("a") as log:
        Path("link").symlink_to(f"/dev/fd/{log.fileno()}")  # as /dev/stdout is
        score(f"model.json new.csv --top 1 --columns age -o {name.format(log.fileno())}")
    assert Path("log.txt").read_text() == "earlier\nage\n62\n"


def test_a_name_that_ends_in_tsv_gets_tabs():
    score("model.json new.csv -o out.tsv --top 1 --columns dose,age")
    assert Path("out.tsv").read_text() == "dose\tage\n0.9\t62\n"


@pytest.mark.parametrize(
    ("words", "last"),
    [
        ("new.csv --columns age,reason_1", "reason_1"),
        ("--reasons new.csv", "reason_3"),
        ("--reasons 2 new.csv", "reason_2"),
    ],
)
def test_reasons_can_be_asked_for_by_column_or_before_the_file(words, last):
    score(f"model.json {words} -o out.csv")
    found = pd.read_csv("out.csv")
    assert (list(found)[-1], "the chance" in found.reason_1[0]) == (last, True)


def test_another_name_for_the_input_is_not_overwritten():
    os.link("new.csv", "twin.csv")
    assert "overwrite" in refusal("model.json new.csv -o twin.csv")


def test_a_failed_write_leaves_the_old_file(monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    Path("out.csv").write_text("yesterday's")
    monkeypatch.setattr(Path, "replace", full)
    assert "out.csv cannot be written: No space" in refusal("model.json new.csv -o out.csv")


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_during_the_write_leaves_the_old_file_and_no_draft(ending, folder, monkeypatch):
    Path("out.csv").write_text("yesterday's")
    monkeypatch.setattr(os, "fsync", lambda _: signal.raise_signal(ending))
    earlier = signal.signal(ending, lambda *_: pytest.fail("The command set no handler"))
    with pytest.raises(SystemExit) as stop:
        score("model.json new.csv -o out.csv")
    signal.signal(ending, earlier)
    assert (stop.value.code, Path("out.csv").read_text()) == (128 + ending, "yesterday's")
    assert sorted(path.name for path in folder.iterdir()) == ["model.json", "new.csv", "out.csv"]


def test_progress_is_shown_on_a_terminal_and_then_wiped(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    score("model.json new.csv -o out.csv")
    *progress, wiped, left = capsys.readouterr().err.split("\r")
    assert {line.split()[0] for line in progress if line.strip()} == {"Reading", "Scoring", "Writing"}
    assert (wiped.strip(), "%" in left, "Wrote 3 rows" in left) == ("", False, True)


def test_the_pages_options_shape_the_output(model):
    Path("new.csv").write_text('"who, really",dose,age\na,0.1,31\nb,0.9,62\nc,0.5,40\nd,0.7,55\n')
    every = model.predict(read_table("new.csv"), threshold=0.01, seed=7, reasons=2).frame
    score(
        "model.json new.csv -o out.csv --threshold 0.01 --seed 7 --reasons 2 --top 3 --by-probability "
        "--columns predicted,sampled,note --columns 'who, really' --columns reason_2 --drop note --rename predicted=y"
    )
    wanted = every.nlargest(3, "probability")[["predicted", "sampled", "who, really", "reason_2"]]
    found = pd.read_csv("out.csv", dtype=str)
    assert (list(found), found.values.tolist()) == (["y", *list(wanted)[1:]], wanted.values.tolist())


def test_drift_and_reasons_that_cancel_are_reported(capsys):
    random = np.random.default_rng(0)
    a, gap = random.normal(size=(2, 600))
    frame = pd.DataFrame({"a": a, "b": a + gap / 20, "c": random.normal(size=600)})
    twins = fit(read_table(frame.assign(y=(2 * gap + frame.c + random.logistic(size=600) > 0).astype(int))), "y")
    Path("model.json").write_text(twins.to_json(), "utf-8")
    frame.assign(c=frame.c + 3).to_csv("new.csv", index=False)
    score("model.json new.csv -o out.csv --reasons")
    printed = capsys.readouterr()
    assert "differs from the training data in “c”" in printed.err
    assert "overlap" in printed.err
    assert (printed.out, list(pd.read_csv("out.csv"))[-1]) == ("", "reason_3")


def test_scoring_the_output_again_says_which_results_are_new(capsys):
    score("model.json new.csv -o out.csv")
    score("model.json out.csv -o again.csv")
    assert "“probability_2” and “predicted_2”" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "words"), [("absent.csv", "no file at"), (".", "is a folder"), ("empty", "is empty"), ("big", "limit")]
)
def test_the_app_does_not_start_on_a_file_that_cannot_be_opened(name, words):
    Path("empty").touch()
    with Path("big").open("wb") as big:
        big.truncate(2**30 + 1)
    with pytest.raises(SystemExit, match=words):
        check_files([Path("new.csv"), Path(name)])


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
