"""From a filtered and sorted row to “what if”, by mouse and by keyboard."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from core import fit, read_table


def test_a_row_is_found_opened_changed_and_restored(visit):
    random = np.random.default_rng(1)
    frame = pd.DataFrame({"name": [f"<i>{n}</i>" for n in range(400)], "age": random.uniform(20, 80, 400).round(3)})
    frame["ill"] = (frame.age + random.normal(0, 15, 400) > 50).astype(int)
    data = frame.to_csv(index=False).encode()
    table = read_table(data)
    p = pd.Series(fit(table, "ill", features=["age"]).predict(table).probability)
    likely = p[p >= 0.7].sort_values(kind="stable")

    app = visit("data").upload(data).go("Predict")
    app.page.get_by_role("textbox", name="Probability at least").fill("70")
    app.page.keyboard.press("Enter")
    app.wait().shows(f"of the {len(likely)} that match, out of 400").click("probability")
    lines = app.page.locator(".ll-rows tbody tr")
    expect(lines.first).to_contain_text(f"<i>{likely.index[0]}</i>")
    lines.first.click()
    answer = app.wait().page.get_by_text(f"= {likely.iloc[0]:.2%}")
    expect(answer).to_be_in_viewport()
    app.type("age", 25).shows(f"age: {frame.age[likely.index[0]]} → 25").click("Back to the row")
    expect(app.field("age")).to_have_value(str(frame.age[likely.index[0]]))

    app.page.locator(".ll-rows").press("End")
    expect(lines.last).to_contain_text(f"<i>{likely.index[-1]}</i>")
    app.page.keyboard.press("Enter")
    app.shows(f"Row {likely.index[-1] + 1} of mine.csv").wait().page.reload()
    app.wait().shows(f"= {likely.iloc[-1]:.2%}").shows("that match")
