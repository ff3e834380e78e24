"""Standard exercises, finished in the browser alone. The figures are R's."""

from playwright.sync_api import expect


def confusion(app):
    return app.panel("confusion").locator("td b").all_inner_texts()


def untick(app, *names):
    for name in names:
        app.page.get_by_role("button", name=f"Remove {name}", exact=True).click()
    return app.wait()


def test_a_model_judged_on_its_own_rows_and_on_later_years(visit, reference):
    app = untick(visit("data").upload(reference / "Weekly.csv").go("Evaluate"), "Year")
    assert confusion(app.press("Its own rows").shows("flatter")) == ["557", "48", "430", "54"]
    untick(app, "Lag1", "Lag3", "Lag4", "Lag5", "Volume").press("A split by a column")
    app.choose("Learn from rows where", "Year").page.get_by_role("textbox", name="Value").fill("2008")
    assert confusion(app.click("Add condition")) == ["56", "5", "34", "9"]
    app.go("Explain").press("Coefficients").shows("0.20326").shows("0.058095")


def test_a_courses_penalty(visit, reference):
    app = visit("data").upload(reference / "ex2data2.txt").go("Evaluate").press("Its own rows").press("More options")
    app.page.get_by_role("slider", name="Polynomial degree").press("End")
    app.wait().press("Standardise features").choose("Penalty", "L2 (shrinks weights)")
    tp, _, _, tn = map(int, confusion(app.type("Summed-loss λ (118 rows)", 1)))
    assert round((tp + tn) / 118, 4) == 0.8305
    app.click("Choose for me").shows("chosen for you")
    expect(app.main.get_by_role("slider", name="λ")).to_be_visible()


def test_a_papers_table_and_a_spline_beside_the_line(visit, reference):
    app = untick(visit("data").upload(reference / "birthwt.csv"), "ptl", "ftv").choose("Type of race", "category")
    app.go("Explain").press("Odds ratios").shows("2.02 (1.08 to 3.78)").shows("7.83")
    app.press("Profile intervals").shows("2.79 (1.31 to 6.19)").press("Effects on probability")
    expect(app.main.locator(".ll-heading", has_text="Shape of age")).to_be_visible()  # on Data it has no heading
    app.go("Evaluate").press("Compare").click("Keep this model")
    app.go("Explain").choose("Shape of age", "spline").go("Evaluate").shows("198.37").shows("5.5785").shows("0.06147")
