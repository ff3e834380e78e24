from helpers import CASES, random_frame, run_of
from playwright.sync_api import expect

from core.evaluate.held_out import evaluate_run


def test_one_threshold_moves_everything_and_reaches_the_other_pages(visit):
    app, judged = (
        visit("evaluate?dataset=breast_cancer").shows("113 test rows"),
        evaluate_run(run_of("breast_cancer")).judged,
    )
    app.shows(f"{judged.auc.value:.3f}")
    slider, before = app.main.get_by_role("slider", name="Threshold"), len(app.sent)
    marker = app.panel("roc").locator("canvas").last.evaluate("canvas => canvas.toDataURL()")
    box = slider.bounding_box()
    app.page.mouse.move(box["x"] + 0.2 * box["width"], box["y"] + box["height"] / 2)
    app.page.mouse.down()
    threshold = float(slider.get_attribute("aria-valuetext"))
    at = judged.at([threshold])
    expect(app.panel("figures")).to_contain_text(f"{at['precision'][0]:.1%}")
    assert app.panel("confusion").locator("td b").all_inner_texts() == [
        f"{at[cell][0]:.0f}" for cell in ("tp", "fn", "fp", "tn")
    ]
    assert app.panel("roc").locator("canvas").last.evaluate("canvas => canvas.toDataURL()") != marker
    assert (threshold < 0.3, len(app.sent)) == (True, before)
    app.page.mouse.up()
    app.wait().go("Playground").shows(f"P = {threshold}").go("Evaluate")
    app.type("Cost of a false negative", 9).click("Set the threshold from the costs").shows("Threshold 0.1")
    app.press("Threshold or sampling").shows(f"Sampling gets {judged.sampled.value:.1%}").press("Calibration").shows(
        "diagonal"
    )
    app.go("Predict").shows("at least 0.1")


def test_explain_shows_only_what_is_valid(visit):
    app = visit("explain").shows("What matters most").press("Coefficients")
    app.shows("Beside the best fit").shows("above the lowest loss")
    assert "Std. error" not in app.main.inner_text()
    app.press("Best fit").shows("1.0571").press("Standardised").shows("3.722")
    app.press("What matters").shows("multiplies the odds of malignant by 2.88").press("Odds ratios").shows("2.88 (")
    app.press("Effects on probability").shows("Average marginal effects").press("Quality of fit").shows("297.12")
    app.open("explain?dataset=xor&model=best").shows("no single odds ratio")
    app.open("explain?dataset=sea_lions&model=best").shows("Firth").press("Quality of fit").shows(
        "AIC and BIC are left out"
    )


def test_firths_intervals_are_there_at_once(visit):
    frame = random_frame(1).assign(ward=[f"w{row % 20}" for row in range(400)])
    frame.loc[frame.ward == "w3", "y"] = 1
    app = visit("data").upload(frame.to_csv(index=False).encode())
    app.go("Explain").shows("separation").press("Coefficients").shows("95% low").shows("Those marked “profile”")
    app.press("Profile for all").shows("The p-values and intervals come from Firth's penalised likelihood")


def test_rare_rows_give_reasons_not_made_up_figures(visit):
    app = visit("data").upload(CASES / "two_rare_rows.csv").go("Evaluate").shows("2-fold")
    assert "nan" not in app.press("My run").shows("none: it never says so").main.inner_text().lower()
