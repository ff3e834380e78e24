"""The same steps, done slowly and then at a run, must end in the same place."""

import io
import json
import random
import zipfile

from helpers import CASES
from proxy import Proxy

STEPS, SEED = 32, 1
TITLES = {"drawn": "Draw your own", "iris": "Iris", "upload": "clean.csv"}
FEATURES = {"drawn": "x", "iris": "sepal length (cm)", "upload": "age"}
TABS = ["Threshold or sampling", "Calibration", "Worst mistakes"]


class Person:
    """Waits for the control that they want to be on screen, and for nothing else."""

    def __init__(self, app, seed):
        self.app, self.choose = app, random.Random(seed)
        self.page, self.dataset, self.uploaded, self.map_may_move = "Playground", "drawn", False, False
        self.epochs = {"drawn": 300, "iris": 1000, "upload": 500}
        self.spots = self.choose.sample([(x / 20, y) for x in range(1, 20) for y in (0.04, 0.1, 0.9, 0.96)], 76)
        self.points = 14

    def act(self):
        moves = {
            "Playground": [self.type_rate, self.more_epochs, self.more_epochs, self.pin],
            "Data": [self.upload, self.upload, self.mistake, self.role, self.browse],
            "Evaluate": [self.tab, self.costs, self.model],
            "Predict": [self.model, self.again, self.second_file],
        }[self.page] + [self.go, self.go, self.switch]
        drawing = [self.draw] * 5 * ((self.page, self.dataset) == ("Playground", "drawn"))
        self.choose.choice(moves + drawing)()

    def press(self, name, role="button"):
        self.app.page.get_by_role(role, name=name, exact=True).click()

    def go(self):
        self.page = self.choose.choice([p for p in ("Playground", "Data", "Evaluate", "Predict") if p != self.page])
        self.press(self.page, "link")
        self.map_may_move = True

    def switch(self):
        self.dataset = self.choose.choice(list(TITLES)[: 2 + self.uploaded])
        self.press("Dataset", "combobox")
        self.press(TITLES[self.dataset], "option")
        self.map_may_move = True

    def type_rate(self):
        self.app.field("Learning rate").fill(f"{self.choose.uniform(0.05, 0.9):.3f}")  # and no Enter

    def more_epochs(self):
        self.press("Increase Epochs")
        self.epochs[self.dataset] += 100

    def pin(self):
        self.press("Pin this run")

    def draw(self):
        if self.map_may_move:
            self.app.wait()
        self.app.aim("surface", *self.spots.pop())
        self.points, self.map_may_move = self.points + 1, False

    def give(self, label, name):
        self.app.page.get_by_label(label).set_input_files(CASES / name)

    def upload(self):
        self.give("Upload your own table", "clean.csv")
        self.dataset, self.uploaded = "upload", True

    def mistake(self):
        self.give("Upload your own table", "windows_german.csv")
        self.press("Undo")

    def role(self):
        self.press("Columns", "tab")
        name = FEATURES[self.dataset]
        if self.dataset != "drawn":  # its map needs both features
            self.press(f"Role of {name}", "combobox")
            self.press(self.choose.choice(["feature", "left out"]), "option")
        self.press(f"More about {name}", "checkbox")

    def browse(self):
        self.press("Rows", "tab")
        self.press(FEATURES[self.dataset])  # sorts, which is no edit

    def tab(self):
        self.press(self.choose.choice(TABS), "tab")

    def costs(self):
        self.press("Threshold", "tab")
        self.app.field("Cost of a false negative").fill(str(self.choose.randrange(2, 9)))
        self.press("Set the threshold from the costs")

    def model(self):
        self.press(self.choose.choice(["My run", "Best fit"]), "radio")

    def again(self):
        self.press("Draw again")

    def second_file(self):
        self.give("Upload a second file", "decimal_comma.csv")

    def finish(self):
        self.press("Data", "link")
        self.upload()
        self.press("Predict", "link")
        self.second_file()


def outcome(app, seed, between):
    for page in ("Data", "Evaluate", "Predict", "Playground"):  # Streamlit cannot fetch its own scripts across a cut
        app.go(page)
    person = Person(app, seed)
    for _ in range(STEPS):
        person.act()
        between()
    person.finish()
    app.wait()
    if app.page.get_by_role("button", name="×").count():  # a hurried person is shown warnings for longer
        app.click("×")
    found = {"screen": app.page.get_by_test_id("stAppViewContainer").inner_text()}
    found |= {"address": app.page.url.removeprefix(app.url), "download": app.download("Download CSV")}
    found["work"] = json.loads(zipfile.ZipFile(io.BytesIO(app.download("Save project"))).read("logitlab-project.json"))
    studies = found["work"]["studies"] | {"upload": found["work"]["upload"]["studies"][""]}
    settings = {key: study["suggested"] | study["chosen"] for key, study in studies.items()}
    assert len(settings["drawn"]["points"]) == 3 * person.points
    assert all(settings[key]["epochs"] == person.epochs[key] for key in person.epochs.keys() & settings.keys())
    return found


def test_a_storm_ends_where_the_same_steps_done_slowly_do(visit, server):
    calm = visit("?dataset=drawn")
    slowly = outcome(calm, SEED, calm.wait)
    assert outcome(visit("?dataset=drawn"), SEED, lambda: None) == slowly

    with Proxy(server.port) as proxy:
        chance, far = random.Random(SEED), visit("?dataset=drawn", proxy.url)
        assert outcome(far, SEED, lambda: chance.random() < 0.15 and proxy.cut()) == slowly
        assert proxy.cuts >= 3
