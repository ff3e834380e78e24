"""An analyst comes back to a fresh tab, with a saved model and a new file."""

import pandas as pd
from helpers import ROOT
from playwright.sync_api import expect

from core import fit, load_model, read_table


def test_the_whole_app_follows_a_saved_model(visit, tmp_path):
    frame = pd.read_csv(ROOT / "data" / "penguins.csv").dropna()
    old, new = frame[frame.year < 2009], frame[frame.year == 2009]
    model = fit(read_table(old), "sex", features=["body_mass_g", "bill_depth_mm"])
    (tmp_path / "model.json").write_text(model.to_json())
    new.to_csv(tmp_path / "new.csv", index=False)
    app = visit("data").upload(tmp_path / "new.csv", tmp_path / "model.json").shows("new.csv: 117 rows")
    app.type("Threshold", 0.8).page.reload()
    expect(app.wait().page.get_by_test_id("stSidebar")).to_contain_text("It predicts male against female")
    expect(app.go("Playground").panel("surface")).to_contain_text("P = 0.8")
    app.go("Evaluate").shows("117 rows of “new.csv”")
    assert load_model(app.go("Predict").download("Save the model")).threshold == 0.8
    assert "breast" not in app.page.url
    app.click("Retrain on this file").shows("all 117 usable rows")
    app.click("Back to the saved model").shows("made from 216 rows")
