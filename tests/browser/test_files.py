import io

import numpy as np
import pandas as pd
import pytest
from helpers import CASES, HOSTILE, as_the_page_gives, case, hostile_frame
from playwright.sync_api import expect
from tab import Tab

from core import fit, read_table, train
from core.prepare.targets import suggest_target
from pages.predict.download import Predictions


def made_up_voyage(folder):
    """Files shaped like the Titanic's, for a machine that does not have those."""
    random, rows = np.random.default_rng(1), 891 + 418
    frame = pd.DataFrame({"PassengerId": range(1, rows + 1), "Survived": 0, "Pclass": random.integers(1, 4, rows)})
    frame["Name"] = [f'Passenger, no. "{row}"' for row in range(rows)]
    frame["Sex"], frame["Age"] = random.choice(["male", "female"], rows), random.integers(1, 80, rows)
    frame["SibSp"], frame["Parch"] = random.integers(0, 4, (2, rows))
    frame["Fare"], frame["Embarked"] = random.exponential(30, rows).round(4), random.choice(list("SCQ"), rows)
    frame["Survived"] = (random.random(rows) < np.where(frame.Sex == "female", 0.7, 0.2)).astype(int)
    frame["Age"] = frame.Age.where((frame.index % 5 > 0) | (frame.index > 890))
    frame[:891].to_csv(folder / "titanic_train.csv", index=False)
    frame[891:].drop(columns="Survived").to_csv(folder / "titanic_test.csv", index=False)
    return folder


@pytest.mark.parametrize("published", [False, True], ids=["made up", "published"])
def test_titanic_from_upload_to_download(visit, published, request, tmp_path):
    folder = request.getfixturevalue("reference") if published else made_up_voyage(tmp_path)
    training, second = folder / "titanic_train.csv", folder / "titanic_test.csv"
    app = visit("data").upload(training).shows("891 rows").shows("Left out 179 incomplete rows")
    app.main.get_by_text("Fare", exact=True).first.click()
    app.wait().go("Playground").type("Learning rate", 0.05)
    app.page.get_by_role("button", name="Play", exact=True).click()
    app.page.wait_for_function("document.querySelector('[data-epoch]').dataset.epoch % 500 > 10")
    app.go("Predict").shows("Best fit: the exact optimum").upload(second).shows("418 rows")
    options = {"target": "Survived", "features": ["Pclass", "Sex", "Age", "SibSp", "Parch", "Embarked"]}
    assert app.download("Download CSV") == as_the_page_gives(fit(read_table(training), **options), read_table(second))
    downloaded = app.press("My run").go("Data").go("Predict").download("Download CSV")
    assert downloaded == as_the_page_gives(
        train(read_table(training), learning_rate=0.05, **options).model, read_table(second)
    )
    assert len(pd.read_csv(io.BytesIO(downloaded))) == 418
    assert not any(word in app.page.url for word in ("Survived", "Pclass", "titanic"))


OWN_FILES = {"windows_german.csv": "geheilt", "title_and_twin_headers.csv": "cured"}
TARGETS = OWN_FILES | {
    "ucla_binary.csv": "admit",
    "challenger_data.csv": "Damage Incident",
    "endometrial.csv": "HG",
    "processed.cleveland.data": "Column 14",
    "telco_churn.csv": "Churn",
    "bank-additional.csv": "y",
    "penguins_raw.csv": "Sex",
}


def path_of(name, request):
    return (CASES if name in OWN_FILES else request.getfixturevalue("reference")) / name


@pytest.mark.parametrize("name", TARGETS)
def test_a_file_needs_no_choice_before_its_download(name, request):
    path = path_of(name, request)
    table = read_table(path)
    assert suggest_target(table)["target"] == TARGETS[name]
    wanted = as_the_page_gives(fit(table, **suggest_target(table)), table)
    assert Tab().upload(path).download(Predictions("csv")) == wanted


@pytest.mark.parametrize("name", ["windows_german.csv", "endometrial.csv", "telco_churn.csv"])
def test_a_file_takes_two_clicks_and_every_page_works(visit, name, request):
    path = path_of(name, request)
    table = read_table(path)
    app = visit("data").upload(path).press("Get predictions →")
    assert app.download("Download CSV") == as_the_page_gives(fit(table, **suggest_target(table)), table)
    app.go("Evaluate").shows("cross-validation").go("Explain").press("Coefficients").shows("Std. error").go(
        "Playground"
    ).at_epoch(500)


def test_bad_files_name_the_cause_and_lose_nothing(visit):
    app = visit("data").upload(CASES / "clean.csv")
    for data, cause in [
        (b"", "empty"),
        (bytes(range(256)) * 4, "binary"),
        (b"x,y\n1,a\n2,b\n3", "cut off"),
        (b"x,cured\n1,yes\n2,yes\n3,yes\n", "only one class"),
    ]:
        app.upload(data).shows(cause).shows("clean.csv: 40 rows")
    app.go("Predict").upload(CASES / "decimal_comma.csv").upload(b"dose\n1\n").shows("needs “age”")
    app.click("Go back to “decimal_comma.csv”").shows("decimal_comma.csv: 40 rows")
    app.upload(b'{"format": "logitlab-model", "vers').shows("not a model file").shows(
        "Best fit: the exact optimum on all 40"
    )


def test_guesses_can_be_overridden(visit):
    app = visit("data").upload(CASES / "na_is_a_place.csv").shows("“NA” was kept as a label")
    app.open_column("region").choose("Reference level", "NA").shows("region = NA; cover = Basic")
    app.choose("Reference level", "APAC").choose("Missing marks", "NA").shows("“NA” was read as missing")
    app.upload("город;x;y\nМосква;1.234;0\nОмск;2.345;1\nОмск;3.456;0\nМосква;4.567;1\n".encode("cp1251")).shows(
        "a decimal mark or a thousands mark"
    )
    app.choose("Encoding", "Cyrillic").shows("Москва").click("A thousands mark").shows("Number, 1234 to 4567")
    app.choose("Type of x", "category").shows("Category: 1234, 2345")
    app.choose("Header row", "No header").shows("5 rows, 3 columns")


def test_pasting_stacking_and_filling(visit):
    app = visit("data").click("Paste instead")
    app.page.get_by_role("textbox").fill((CASES / "clean.csv").read_text().replace(",", "\t") + "0.5\t\tyes\n")
    app.click("Use this text").page.keyboard.press("Escape")
    app.shows("Pasted text: 41 rows").shows("1 incomplete row").press("Fill missing values").shows(
        "Of the 41 usable rows"
    )
    app.choose("Target", "age").type("Positive above", 50).shows("“above 50”")
    app.upload(CASES / "clean.csv", CASES / "decimal_comma.csv").shows("80 rows")


def test_a_saved_model_scores_for_a_visitor_with_no_training_data(visit):
    saved = visit("data").upload(CASES / "na_is_a_place.csv").go("Predict").download("Save the model")
    app = visit("predict").upload(saved).shows("Saved model: Best fit").upload(CASES / "new_rows.csv")
    app.shows("37.53%").shows("Excel comes first").shows("1 cell")
    assert app.download("Download CSV") == as_the_page_gives(fit(case("na_is_a_place"), "cured"), case("new_rows"))
    assert all(app.download(name).startswith(b"PK") for name in ("Download Excel", "Workbook with formulas"))
    assert b"MODEL = " in app.download("Python script")


def test_visitors_are_apart_and_one_changed_cell_changes_the_result(visit):
    frame = pd.concat([case("clean").frame] * 1500, ignore_index=True).rename(columns={"dose": "secret"})
    first = visit("data").upload(frame.to_csv(index=False).encode())
    other = visit("explain?dataset=upload").shows("Upload it again")
    assert "secret" not in other.page.content()
    before = first.go("Explain").press("Coefficients").download("Download the table")
    frame.loc[31_234, "secret"] = 0.999
    assert (
        first.go("Data").upload(frame.to_csv(index=False).encode()).go("Explain").download("Download the table")
        != before
    )


def test_hostile_names_show_as_typed_everywhere(visit):
    app = visit("data").upload(hostile_frame().to_csv(index=False).encode())
    for page, tabs in {
        "Data": ["Rows", "By class", "Related features"],
        "Explain": ["Odds ratios", "Coefficients", "Effects on probability", "Quality of fit"],
        "Predict": [],
    }.items():
        app.go(page)
        for tab in [None, *tabs]:
            shown = (app.press(tab) if tab else app).main.inner_text()
            assert [name for name in HOSTILE if name not in shown] == [], (page, tab)
            assert app.main.locator("img, .katex, a[href*=example], a[href=q], a[href=y]").count() == 0
    app.go("Evaluate").shows("Really [yes](q)").press("Worst mistakes").shows("![x](y)").go("Playground")
    expect(app.panel("weights")).to_contain_text("<b>")
    app.press("Slice").choose("Feature across", "→ ![x](y)").choose("Feature up", "↑ <b>")
    expect(app.panel("surface").locator(".xtitle")).to_have_text("![x](y)")
    expect(app.panel("surface").locator(".ytitle")).to_have_text("<b>")
    app.panel("surface").hover()
    expect(app.panel("surface").locator(".ll-card")).to_contain_text("<b>")
    assert not [url for url in app.requests if url.rsplit("/", 1)[-1] in ("x", "y", "w")]
