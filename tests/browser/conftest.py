import pytest
from driver import Visit

from benchmarks.servers import chromium, logit_lab, serving


@pytest.fixture(scope="package")
def server():
    with serving(logit_lab()) as running:
        yield running


@pytest.fixture(scope="package")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser, server):
    """Opens a page as a new visitor. Every test also checks for script errors, crashes and outside requests."""
    visits, logged = [], len(server.output())

    def start(path="", url=server.url, **options):
        visits.append(Visit(browser, url, **options))
        return visits[-1].open(path)

    yield start
    for done in visits:
        done.page.context.close()
    assert [fault for done in visits for fault in done.faults] == []
    assert "Traceback" not in server.output()[logged:]
