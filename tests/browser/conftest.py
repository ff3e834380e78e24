import pytest
from driver import Visit

from benchmarks.servers import chromium, logit_lab, serving, system_chromium


@pytest.fixture(scope="package")
def server():
    with serving(logit_lab()) as running:
        yield running


@pytest.fixture(scope="package")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="package")
def warm_profile(browser, tmp_path_factory):
    """It keeps the app's scripts compiled from test to test, which nearly halves the cost of opening a page."""
    folder = tmp_path_factory.mktemp("profile")
    with browser.browser_type.launch_persistent_context(folder, executable_path=system_chromium()) as profile:
        yield profile


def in_profile(profile, url, width=1366, height=768, color_scheme="light"):
    page = profile.new_page()
    page.set_viewport_size({"width": width, "height": height})
    page.emulate_media(color_scheme=color_scheme, reduced_motion="reduce")
    return Visit(None, url, page=page)


def forget_all_but_scripts(profile, origin):
    blank, *opened = profile.pages
    for page in opened:
        page.close()
    profile.set_offline(False)
    profile.clear_cookies()
    session = profile.new_cdp_session(blank)
    session.send("Storage.clearDataForOrigin", {"origin": origin, "storageTypes": "indexeddb,local_storage"})
    session.detach()


@pytest.fixture
def visit(browser, warm_profile, server):
    """Opens a page as a new visitor. Every test also checks for script errors, crashes and outside requests."""
    visits, logged = [], len(server.output())

    def start(path="", url=server.url, **options):
        is_usual = not visits and url == server.url and options.keys() <= {"width", "height", "color_scheme"}
        visits.append(in_profile(warm_profile, url, **options) if is_usual else Visit(browser, url, **options))
        return visits[-1].open(path)

    yield start
    for context in {done.page.context for done in visits} - {warm_profile}:
        context.close()
    forget_all_but_scripts(warm_profile, server.url)
    assert [fault for done in visits for fault in done.faults] == []
    assert "Traceback" not in server.output()[logged:]
