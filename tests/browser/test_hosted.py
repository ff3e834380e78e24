"""Two copies behind nginx, as docs/hosting.md sets them up."""

import io
import re
import shlex
import shutil
import sys
import zipfile
from contextlib import ExitStack
from types import SimpleNamespace

import pandas as pd
import pytest
import zxingcpp
from driver import Visit
from helpers import CASES, ROOT
from nginx import NAME, NGINX, from_the_docs, nginx
from PIL import Image
from playwright.sync_api import expect

from benchmarks.servers import free_port, serving
from ui.server.proxies import NO_UPGRADE

pytestmark = pytest.mark.skipif(not (NGINX and shutil.which("openssl")), reason="nginx or openssl is not installed")
# Beside the docs' own: nginx's defaults, and those with just the lines that the page asks for. Both strip the path.
OTHER_SET_UPS = """
location /defaults/ {{ proxy_pass http://127.0.0.1:{port}/; }}
location /least/ {{ proxy_pass http://127.0.0.1:{port}/; {lines} }}
location /lab/"""
GLIMPSED = "performance.getEntriesByType('resource').some((r) => r.name.endsWith('glimpse') && r.responseStatus == 200)"


@pytest.fixture
def site(tmp_path):
    (data := tmp_path / "course").mkdir()
    shutil.copy(CASES / "windows_german.csv", data / "week 1.csv")
    (data / "broken.csv").write_bytes(b"")
    ports = set()
    while len(ports) < 3:
        ports.add(free_port())
    port, a, b = ports
    url = f"https://{NAME}:{port}/lab"
    unit = from_the_docs("ini", {"https://stats.example.edu/lab": url, "/srv/course": data, "%i": "{port}"})
    command = [sys.executable, str(ROOT / "launch.py"), *shlex.split(re.search("ExecStart=(.*)", unit)[1])[1:]]
    changes = {"8501": a, "8502": b, "443": f"127.0.0.1:{port}", "stats.example.edu": NAME}
    others = OTHER_SET_UPS.format(port=a, lines=NO_UPGRADE.partition("add:")[2])
    servers = from_the_docs("nginx", changes | {"/etc/ssl/logitlab": tmp_path, "location /lab/": others})
    running = {"a": ExitStack(), "b": ExitStack()}

    def start(copy):
        return running[copy].enter_context(serving(command, {"a": a, "b": b}[copy], XDG_STATE_HOME=str(tmp_path)))

    with running["a"], running["b"], nginx(tmp_path, port, servers):
        yield SimpleNamespace(url=url, start=start, stop=lambda copy: running[copy].close())


def visitor(browser, url, copy, **options):
    """One whom nginx has given to that copy."""
    app = Visit(browser, url, ignore_https_errors=True, **options)
    app.page.set_default_timeout(60_000)  # the servers have only just started
    app.page.context.add_cookies([{"name": "logitlab_copy", "value": copy, "domain": NAME, "path": "/lab"}])
    return app


def copy_of(app):
    return next(cookie["value"] for cookie in app.page.context.cookies() if cookie["name"] == "logitlab_copy")


def test_a_course_goes_from_the_code_to_a_download_while_a_copy_stops(browser, site, tmp_path):
    first, second = site.start("a"), site.start("b")
    teacher = visitor(browser, site.url, "a")
    assert teacher.page.goto(f"{site.url}?dataset=class/week+1.csv&epochs=60").status == 403
    code = re.search(r"The class code is (\S+)", first.output())[1]
    for typed, answer in (("wrong", "not this class’s code"), (f" {code.upper()}", "geheilt = ja")):
        teacher.page.get_by_label("Class code").fill(typed)
        teacher.page.get_by_role("button", name="Open").click()
        expect(teacher.page.locator("body")).to_contain_text(answer)
    dialog = teacher.at_epoch(60).wait().click("Share").page.get_by_role("dialog")
    link = dialog.locator("code").inner_text()
    assert link.startswith(f"{site.url}/?") and link.partition("&code=")[0] == teacher.page.url
    assert zxingcpp.read_barcode(Image.open(io.BytesIO(dialog.locator("img").screenshot()))).text == link
    assert ("broken.csv" in first.output(), "--no-class-code" in first.output()) == (True, True)

    assert teacher.faults == []

    teacher.page.goto(link.replace("/lab/", "/defaults/").replace(NAME, "127.0.0.1"))
    expect(teacher.page.get_by_role("alert")).to_contain_text(f"--public-url {site.url.replace(NAME, '127.0.0.1')}")
    teacher.page.goto(link.replace("/lab/", "/defaults/"))
    expect(teacher.page.get_by_text("This page cannot connect")).to_contain_text("proxy_set_header Upgrade")
    assert "proxy_set_header Upgrade $http_upgrade;" in first.output()
    teacher.page.context.close()

    student = visitor(browser, site.url, "b")
    student.page.goto(link, wait_until="commit")
    student.page.wait_for_url(lambda url: "code=" not in url, wait_until="commit")
    student.at_epoch(60).page.wait_for_function(GLIMPSED)
    rows = pd.concat([pd.read_csv(CASES / "clean.csv")] * 25).assign(note="x" * 1100)  # over nginx's default limit
    student.go("Data").upload(rows.to_csv(index=False).encode()).shows("1,000 rows")
    assert (copy_of(student), "Traceback" in second.output()) == ("b", False)

    site.stop("b")
    student.go("Explain").press("Coefficients").shows("3.7366")
    assert copy_of(student) == "a"
    site.start("b")  # the socket stays where it is, so the download must come from there too
    scored = pd.read_csv(io.BytesIO(student.go("Predict").download("Download CSV")))
    assert (list(scored.dose), copy_of(student)) == (list(rows.dose), "a")

    project = zipfile.ZipFile(io.BytesIO(student.download("Save project")))
    kept = b"".join(map(project.read, project.namelist())) + str(student.sent).encode()
    assert code.encode() not in kept and code.replace("-", "").encode() not in kept

    student.url = site.url.removesuffix("/lab")
    student.page.goto(f"{student.url}/least/index.html?code={code}")  # Streamlit's stock front page
    student.wait().go("Playground").at_epoch(500)
    assert "assets/" not in student.page.evaluate("fetch('index.html').then((page) => page.text())")
    assert student.panel("loss").locator(".ll-chart svg").first.bounding_box()["height"] > 100
    student.page.context.close()
    assert (student.faults, "Traceback" in first.output()) == ([], False)
