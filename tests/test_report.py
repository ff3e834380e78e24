"""The report: what it holds, what it must not hold, and its Word file."""

import base64
import io
import json
import re
import shutil
import struct
import subprocess
import sys
import tomllib
import zlib
from html import unescape

import docx
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from helpers import ROOT, hostile_frame, random_frame
from pypdf import PdfReader
from sklearn.metrics import confusion_matrix, roc_auc_score
from tab import Tab

from core import InputError, compare, fit, load_model, read_table, report, train
from core.exports.report.parts import PARTS
from core.text_table import TextTable
from pages.report.edits import AskForRows, RowsForTheCode, TickPart, WriteInReport, WriteReport
from pages.report.findings import rows_mark
from ui.session.choices import Set
from ui.session.keeping import KeepModel
from ui.session.looking import Go, Turn

FRAME = random_frame(3)
TABLE = read_table(FRAME)
FAILED = "could not be made"


def words(html):
    """What a reader with no scripts sees."""
    body = re.search(r"<main>(.*)</main>", html, re.DOTALL)[1]
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", body)).split())


def titles(made):
    return [section.title for section in made.document.sections]


def tables(made):
    return {b.caption: b for section in made.document.sections for b in section.blocks if isinstance(b, TextTable)}


def payloads(html):
    """The charts' words, and all their numbers."""
    texts, numbers = [], []

    def collect(value, arrays):
        if isinstance(value, dict) and "$array" in value:
            kind, offset, *shape = value["$array"]
            numbers.extend(np.frombuffer(arrays, f"<{kind}", int(np.prod(shape)), offset).tolist())
        elif isinstance(value, dict | list):
            for inner in value.values() if isinstance(value, dict) else value:
                collect(inner, arrays)
        elif isinstance(value, float | int):
            numbers.append(value)

    for packed in re.findall(r'mountOffline\("[\w-]+", "([^"]*)"', html):
        raw = zlib.decompress(base64.b64decode(packed))
        end = 8 + struct.unpack_from("<I", raw)[0]
        spec = json.loads(raw[8:end])
        texts.append(json.dumps(spec, ensure_ascii=False))
        collect(spec, raw[end:])
    return " ".join(texts), np.array(numbers, float)


def word_text(data):
    return " ".join(docx.Document(io.BytesIO(data)).element.body.xpath(".//w:t/text()"))


def test_its_figures_are_those_of_independent_references():
    new = random_frame(4)
    made = report(fit(TABLE, "y", features=["tied", "group"]), second=read_table(new))
    reference = smf.logit("y ~ tied + group", FRAME).fit(disp=0)
    text, p = words(made.to_html()), reference.predict(new)
    low, high = np.exp(reference.conf_int().loc["tied"])
    assert f"{np.exp(reference.params['tied']):.2f} ({low:.2f} to {high:.2f})" in text
    assert f"AIC {reference.aic:.4f}" in text
    assert f"AUC {roc_auc_score(new.y, p):.3f}" in text
    (tn, fp), (fn, tp) = confusion_matrix(new.y, p >= 0.5)
    assert [row[1:] for row in tables(made)["Confusion matrix"].rows] == [[f"{tp}", f"{fn}"], [f"{fp}", f"{tn}"]]
    assert tables(made)["The rows that were used"].rows[0][1] == "400"


def test_each_kind_of_model_gets_the_parts_that_it_has():
    model, run = fit(TABLE, "y"), train(TABLE, "y", epochs=20)
    rivals = compare(TABLE, {"all": {}, "one": {"features": ["tied"]}}, target="y")
    best, trained = titles(report(model, comparison=rivals)), titles(report(run))
    assert "Training curves" in trained and "Training curves" not in best
    assert best[-3:] == ["Comparison of models", "Methods", "Code to refit the model"]
    saved = report(load_model(model.to_json()))
    assert {"Odds ratios", "Probability surface", "Methods"} <= set(titles(saved))
    assert not {"Evaluation", "Code to refit the model"} & set(titles(saved))
    with pytest.raises(InputError):
        saved.rows_to_csv()
    assert len(pd.read_csv(io.BytesIO(report(run, parts=["code"]).rows_to_csv()))) == run.model.row_count


def test_a_part_that_cannot_be_made_says_why_and_the_others_stand():
    made = report(fit(TABLE, "y"), parts=["coefficients", "training", "evaluation"], second=read_table(FRAME[["tied"]]))
    text = words(made.to_html())
    assert text.count(FAILED) == 2 and "no epochs" in text and "The model needs" in text
    assert "Coefficients, in the data's own units" in text


def test_the_methods_describe_only_what_was_done():
    model = fit(TABLE, "y")
    assert "cross-validation" in words(report(model, parts=["evaluation", "methods"]).to_html()).split("Methods")[-1]
    assert "cross-validation" not in words(report(model, parts=["methods"]).to_html())


VARIED = FRAME.assign(n=np.arange(400) % 3 + 1, sure=FRAME.y * (FRAME.tied > 2), gap=FRAME.huge.where(FRAME.tied > 0))


@pytest.mark.parametrize(
    "options",
    [
        {"features": []},
        {"features": ["group"], "counts": "n"},
        {"features": ["tied", "sure"]},
        {"features": ["gap", "group"], "fill_missing": True, "shapes": {"gap": "spline"}},
        {"features": ["tiny", "group"], "interactions": [("tiny", "group")], "learn_from": [("tied", ">", "0")]},
        {"features": ["tiny", "huge", "tied"], "degree": 2, "penalty": "l1", "strength": 0.02},
    ],
    ids=str,
)
def test_it_works_with_the_other_features(options):
    table = read_table(VARIED)
    model = fit(table, "y", **options)
    for made, more in (
        (model, {"rows": True, "value": 5, "cost": 1}),
        (train(table, "y", epochs=30, **options), {}),
        (load_model(model.to_json()), {"second": table}),
    ):
        assert FAILED not in words(report(made, **more).to_html())


@pytest.mark.parametrize(
    "bad", [{"parts": ["nope"]}, {"parts": 3}, {"title": 3}, {"rows": "no"}, {"cost": 1}, {"second": FRAME}], ids=repr
)
def test_bad_arguments_are_refused(bad):
    with pytest.raises(InputError):
        report(fit(TABLE, "y", features=["tied"]), **bad)


def marked_file():
    """Every text cell that belongs to one row alone says SECRET, and each dose has digits of its own."""
    random = np.random.default_rng(8)
    frame = pd.DataFrame({"dose": random.uniform(1000, 9000, 200).round(3), "age": random.integers(20, 70, 200)})
    frame["town"] = [f"town {at % 9}" for at in range(196)] + [f"SECRET town {at}" for at in "abcd"]
    frame["who"] = [f"SECRET person {at}" for at in range(200)]
    frame["n"] = [*random.integers(1, 3, 199), "*"]
    frame["y"] = np.where(random.random(200) < frame.dose / 10_000, "yes", "no")
    frame.loc[57, "y"] = "SECRET typo"
    return frame


@pytest.mark.parametrize("maker", [fit, train, lambda *a, **k: load_model(fit(*a, **k).to_json())])
def test_it_holds_no_individual_rows_unless_asked(maker):
    frame = marked_file()
    table = read_table(frame.to_csv(index=False).encode())
    made = maker(table, "y", features=["dose", "age", "town"], counts="n", positive="yes", negative="no")

    def leaks(rows):
        one = report(made, rows=rows, second=table)
        html = one.to_html()
        labels, numbers = payloads(html)
        text = f"{words(html)} {labels} {word_text(one.to_docx())}"
        doses = [d for d in frame.dose if f"{d:.3f}" in text or (np.abs(numbers - d) < 6e-4).any()]
        return set(re.findall(r"SECRET \w+|\brow \d+", text)), set(doses)

    cells, doses = leaks(rows=False)
    assert cells == set()
    assert len(doses) <= 3  # a quartile or the median may be some row's own value
    cells, doses = leaks(rows=True)
    assert {"SECRET town", "SECRET typo", "row 200"} <= cells and len(doses) > 10


def test_a_reason_that_quotes_a_cell_is_withheld():
    new = read_table(FRAME.assign(n=[1] * 399 + [2.71828]))
    model = fit(read_table(FRAME.assign(n=1)), "y", counts="n")
    for rows in (False, True):
        assert ("row 400" in words(report(model, second=new, parts=["evaluation"], rows=rows).to_html())) == rows


def test_a_comparison_says_what_its_models_are():
    models = {"a": {"features": ["tied"], "shapes": {"tied": "square"}}, "b": {"features": ["group"], "penalty": "l2"}}
    made = report(fit(TABLE, "y"), comparison=compare(read_table(FRAME), models, target="y"), parts=["comparison"])
    assert tables(made)["The models"].rows == [["a", "tied, tied squared"], ["b", "group, an L2 penalty of 0.01"]]


@pytest.mark.parametrize(("other", "target"), [(random_frame(4), "y"), (FRAME.assign(z=FRAME.tied > 1), "z")])
def test_a_comparison_of_something_else_is_refused(other, target):
    found = compare(read_table(other), {"a": {"features": ["tiny"]}, "b": {"features": []}}, target=target)
    with pytest.raises(InputError, match="The comparison"):
        report(fit(TABLE, "y"), comparison=found, parts=[])


def test_it_gives_no_advice_about_the_screen():
    table = read_table(FRAME.assign(y=FRAME.y.where(FRAME.index > 0)))
    run = train(table, "y", epochs=5)
    text = words(report(run, parts=["data", "odds", "coefficients", "methods", "code"], rows=True).to_html())
    assert "We left out 1 row with no class." in text
    assert not re.search("(Use|choose) Best fit|can be scored", text)
    lacking = report(run, parts=["evaluation"], second=read_table(FRAME.drop(columns="y")))
    assert "The file to judge by has no column “y”" in words(lacking.to_html())


def test_progress_never_steps_back():
    shares = []
    report(fit(TABLE, "y"), parts=["odds", "effects"], progress=shares.append)
    assert shares == sorted(shares)


def test_users_text_stays_text():
    nasty = "</script><img src=x onerror=alert(1)>\x00\x0b\ud800 & ]]>"
    made = report(fit(read_table(hostile_frame()), "*y*"), title=nasty * 9, name=nasty, remarks=f"{nasty}\r\nNext")
    html = made.to_html()
    page = html[: html.index("<script>")]
    assert not re.search("<img|<i>|<script|\x00", page) and html.encode()
    assert "<img src=x onerror=alert(1)>" in words(html)
    assert "Next" in [paragraph.text for paragraph in docx.Document(io.BytesIO(made.to_docx())).paragraphs]


def test_the_word_file_has_real_tables_and_headings():
    made = report(fit(TABLE, "y"), title="Mine", name="A student")
    file = docx.Document(io.BytesIO(made.to_docx()))
    styled = [(paragraph.style.name, paragraph.text) for paragraph in file.paragraphs]
    assert {("Title", "Mine"), ("Heading 1", "Odds ratios"), ("Heading 1", "Methods")} <= set(styled)
    assert len(file.tables) == len(tables(made))
    page = file.sections[0]
    for table in file.tables:
        assert table.rows[0]._tr.xpath("w:trPr/w:tblHeader")
        assert sum(c.width for c in table.columns) <= 1.001 * (page.page_width - page.left_margin - page.right_margin)
    name, estimate, *_ = next(t for t in file.tables if t.cell(0, 0).text == "Term").rows[1].cells
    assert [cell.paragraphs[0].style.paragraph_format.alignment for cell in (name, estimate)] == [None, 2]


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_libreoffice_shows_every_figure_unbroken(tmp_path):
    table = read_table(FRAME.rename(columns={"tied": "a_long_name_" * 8}).assign(twin=FRAME.huge + FRAME.tiny * 1e7))
    made = report(fit(table, "y"), remarks="bell\x07", rows=True)
    (tmp_path / "report.docx").write_bytes(made.to_docx())
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", "pdf", "report.docx"], cwd=tmp_path, timeout=120)
    printed = " ".join(page.extract_text() for page in PdfReader(tmp_path / "report.pdf").pages)
    cells = " ".join(cell for one in tables(made).values() for row in one.rows for cell in row[1:])
    figures = set(re.findall(r"-?\d[\d,]*\.\d+(?:e-?\d+)?", cells))
    assert len(figures) > 100 and [one for one in figures if one not in printed] == []


def test_importing_core_leaves_python_docx_alone():
    subprocess.run([sys.executable, "-c", "import core, sys; assert 'docx' not in sys.modules"], cwd=ROOT, check=True)


def test_the_page_keeps_the_words_and_parts_and_puts_neither_in_a_link():
    tab = Tab(forgetful=True).do(Go("report"), WriteInReport("title", "Homework"), WriteInReport("remarks", "One\nTwo"))
    tab.do(*(TickPart(key, key in ("settings", "training")) for key in PARTS), Set("epochs", "37"))
    text = words(tab.download(WriteReport("html")).decode())
    assert re.search("^Homework .* One Two .*Epochs 37 .*After epoch 37", text) and "Odds ratios" not in text
    assert "Homework" not in tab.address
    assert "Homework" in word_text(tab.download(WriteReport("docx")))
    assert tab.download(RowsForTheCode()).count(b"\n") > 100


def test_the_report_follows_the_other_pages():
    tab = Tab().upload(FRAME.to_csv(index=False)).do(Set("model", "best"), KeepModel(), Set("degree", "2"))
    tab.do(Turn("explain", "intervals", "profile"), Turn("", "value of a hit", 9), TickPart("training"), Go("report"))
    tab.download(WriteReport("html"))
    text = words(tab.do(Set("threshold", "0.3")).download(WriteReport("html")).decode())
    for said in ("profile likelihood", "A hit is worth 9", "Side by side", "those of My run", "at least 0.3"):
        assert said in text
    assert FAILED not in text


def test_a_judge_that_has_no_rows_yet_gives_no_figures():
    text = words(Tab().do(Set("judge", "split")).download(WriteReport("html")).decode())
    assert "Evaluation" not in text and FAILED not in text


def test_stop_reaches_the_work_inside_a_part():
    def stopping(share):
        if share:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        report(fit(TABLE, "y"), parts=["evaluation"], progress=stopping)


def test_a_wish_for_rows_does_not_pass_to_the_next_upload():
    tab = Tab().upload(FRAME.to_csv(index=False))
    wish = AskForRows(rows_mark(tab.me.work))
    assert "confidently wrong" in words(tab.do(wish).download(WriteReport("html")).decode())
    tab.upload(random_frame(9).to_csv(index=False))
    assert "confidently wrong" not in words(tab.do(wish).download(WriteReport("html")).decode())


def test_a_saved_model_reports_nothing_of_the_dataset_behind_it():
    tab = Tab().upload(fit(TABLE, "y").to_json(), "model.json")
    assert "Evaluation" not in words(tab.download(WriteReport("html")).decode())
    text = words(tab.upload(random_frame(4).to_csv(index=False), box="second").download(WriteReport("html")).decode())
    assert "Saved model" in text and "400 rows of “mine.csv”" in text and FAILED not in text
    assert Tab().settings.target not in text


def test_every_package_is_installed_with_the_app():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]["packages"]
    folders = [path.parent for top in ("core", "ui", "pages") for path in (ROOT / top).rglob("__init__.py")]
    assert {".".join(("logitlab", *folder.relative_to(ROOT).parts)) for folder in folders} <= set(listed)
