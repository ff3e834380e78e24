"""From a file on the command line to a file to hand in."""

import io
import re
import shutil
import sys
import time
from pathlib import Path

import pandas as pd
import pytest
from driver import Visit
from helpers import CASES

from benchmarks.servers import logit_lab, serving
from core import fit, read_table

from .test_files import made_up_voyage

COUNT = """() => {
  window.used = { click: 0, keydown: 0 };
  for (const kind in used) addEventListener(kind, (event) => (used[kind] += event.isTrusted), true);
}"""


def test_a_submission_takes_two_clicks_after_the_second_file(visit, request, tmp_path):
    try:
        folder = request.getfixturevalue("reference")
    except pytest.skip.Exception:
        folder = made_up_voyage(tmp_path)
    training, second = folder / "titanic_train.csv", folder / "titanic_test.csv"
    app = visit("data").upload(training).go("Predict").upload(second)
    app.page.evaluate(COUNT)
    submission = pd.read_csv(io.BytesIO(app.click("ID and prediction", "radio").download("Download CSV")))
    assert app.page.evaluate("used") == {"click": 2, "keydown": 0}
    predicted = fit(read_table(training), "Survived").predict(read_table(second)).predicted
    wanted = pd.read_csv(second)[["PassengerId"]].assign(Survived=predicted.astype(int))
    pd.testing.assert_frame_equal(submission, wanted)
    assert len(submission) == 418


@pytest.mark.skipif(sys.platform != "linux", reason="The stand-in for a browser is a shell script")
def test_the_commands_file_reaches_its_owner_alone_and_stays(browser, tmp_path):
    private, told, opener = tmp_path / "private.csv", tmp_path / "told", tmp_path / "opener"
    shutil.copy(CASES / "clean.csv", private)
    opener.write_text(f'#!/bin/sh\necho "$1" > {told}.part && mv {told}.part {told}\n')
    opener.chmod(0o700)
    command = [word for word in logit_lab(str(private)) if word != "--no-browser"]
    with serving(command, BROWSER=str(opener), TMPDIR=str(tmp_path), HOME=str(tmp_path)) as server:
        secret = re.search(r"#open=(\S+)", server.output())[1]
        other, owner = Visit(browser, server.url), Visit(browser, server.url)
        for visitor in (other, owner):
            visitor.page.context.set_default_timeout(90_000)  # the server has only just started
            visitor.page.set_default_timeout(90_000)
        for headers in ({}, {"X-Logitlab-Tab": secret[:-1]}):
            assert other.page.request.get(f"{server.url}/offer/0", headers=headers).status == 404
        # The server takes this header's word for who is asking, as it would from a proxy on this computer.
        from_afar = {"X-Logitlab-Tab": secret, "X-Forwarded-For": "192.0.2.7"}
        assert other.page.request.get(f"{server.url}/offer/0", headers=from_afar).status == 404
        other.open("data#open=guess").shows("The file was not opened")
        assert "private.csv" not in other.page.content()
        other.page.context.close()

        for _ in range(100):
            time.sleep(0 if told.exists() else 0.1)
        page = told.read_text().strip()
        assert (secret in page, Path.from_uri(page).parent.stat().st_mode & 0o077) == (False, 0)
        owner.page.goto(page, wait_until="commit")
        owner.page.wait_for_url("**/data?*dataset=upload*")
        owner.wait().shows("private.csv: 40 rows")
        assert secret not in owner.page.url + owner.page.evaluate("JSON.stringify(sessionStorage)")
        assert not any(secret in str(sent) for sent in owner.sent)
    private.unlink()
    with serving(logit_lab(), server.port):
        owner.page.reload()
        owner.page.wait_for_url("**/data?*dataset=upload*")
        owner.wait().shows("private.csv: 40 rows")
    owner.page.context.close()
    assert owner.faults == []
