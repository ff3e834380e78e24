"""The questions and choices about what a file means, as a person meets them."""

import io

import pandas as pd
import pytest
from helpers import CASES
from playwright.sync_api import expect


def test_a_count_is_asked_about_and_then_holds_on_every_page(visit):
    app = visit("data").upload((CASES / "frequency_column.csv").read_bytes().replace(b"count", b"mice"))
    app.shows("Does “mice” say how many cases").click("Yes, it counts cases").shows("The 12 rows hold 300 cases")
    app.go("Playground").press("More about this run").shows("240 training cases").shows("observed share")
    expect(app.stage).to_have_attribute("data-rows", "300")
    app.go("Evaluate").shows("all 300 usable cases").go("Explain").press("Coefficients").shows("0.80021").go("Predict")
    assert len(pd.read_csv(io.BytesIO(app.shows("On the 300 cases").download("Download CSV")))) == 12
    app.go("Data").choose("Cases in each row", "One").shows("Of the 12 usable rows")


def test_a_guessed_target_a_giveaway_and_a_new_name(visit):
    frame = pd.read_csv(CASES / "member_true_false.csv").rename(columns={"y": "q"})
    app = visit("data").upload(frame.assign(late=frame.age + 100 * frame.q).to_csv(index=False).encode())
    app.shows("is a guess").click("q").click("Use “late” anyway").shows("Use it only if")
    assert "is a guess" not in app.main.inner_text()
    app.open_column("age").page.get_by_label("Name", exact=True).fill("years")
    app.go("Explain").shows("years")


def test_the_predict_page_asks_about_dates_and_its_form_can_be_left_empty(visit):
    app = visit("data").upload(CASES / "iso_dates.csv").click("signup", "checkbox").go("Predict")
    app.upload(CASES / "iso_dates_second_file.csv").shows("day or the month first")
    expect(app.page.get_by_role("button", name="Download CSV")).to_have_count(0)
    last = pd.read_csv(io.BytesIO(app.click("Day first").download("Download CSV"))).probability.iloc[-1]
    assert last == pytest.approx(0.932670, abs=1e-6)
    app.page.get_by_label("signup", exact=True).fill("2024-12-01")
    app.type("age", 40).shows("93.27%").type("age", "").shows("age is missing")
