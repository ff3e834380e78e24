"""What needs the operating system's help: a network between two namespaces, and systemd's check of the unit."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack

import pytest
from helpers import CASES, ROOT
from nginx import from_the_docs

LECTERN, STUDENT = "192.0.2.1", "192.0.2.2"
VISIT = """
import sys, time
from http.client import HTTPConnection
from urllib.parse import urlsplit
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

link = urlsplit(sys.argv[1])

def get(target, **headers):
    line = HTTPConnection(link.netloc, timeout=90)
    line.request("GET", target, headers=headers)
    answer = line.getresponse()
    print(answer.status)
    return answer

while True:
    try:
        get("/")
        break
    except ConnectionRefusedError:
        time.sleep(0.1)
cookie = get(f"/?{link.query}").headers["Set-Cookie"].partition(";")[0]
get("/", Cookie=cookie)
get("/", Cookie=cookie, Host="other.example")
for headers in ({}, {"Cookie": cookie, "Origin": f"http://{link.netloc}"}):
    try:
        with connect(f"ws://{link.netloc}/_stcore/stream", additional_headers=headers, proxy=None) as line:
            print(line.response.status_code)
    except InvalidStatus as refused:
        print(refused.response.status_code)
"""


def ip(words):
    subprocess.run(["ip", *words.split()], check=True, capture_output=True)


@pytest.fixture
def room():
    """Two computers on one cable, with no way out. For each, the words that run a command on it."""
    lectern, student = (f"logitlab-{os.getpid()}-{name}" for name in ("lectern", "student"))
    with ExitStack() as made:
        try:
            for name in (lectern, student):
                ip(f"netns add {name}")
                made.callback(ip, f"netns delete {name}")
            ip(f"-n {lectern} link add cable type veth peer name cable netns {student}")
        except OSError, subprocess.CalledProcessError:
            pytest.skip("This account cannot make network namespaces with ip")
        for name, address in ((lectern, LECTERN), (student, STUDENT)):
            for words in (f"address add {address}/24 dev cable", "link set cable up", "link set lo up"):
                ip(f"-n {name} {words}")
        yield [["ip", "netns", "exec", name, sys.executable] for name in (lectern, student)]


def test_a_student_on_another_computer_gets_in_by_the_printed_link(room, tmp_path):
    lectern, student = room
    shutil.copy(CASES / "clean.csv", tmp_path)
    command = [*lectern, ROOT / "launch.py", "--no-browser", "--share", f"--data={tmp_path}"]
    environment = os.environ | {"PORT": "8765", "XDG_STATE_HOME": str(tmp_path / "state")}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            link = next(found[1] for line in server.stdout if (found := re.match(r"The class opens (\S+)", line)))
            assert link.startswith(f"http://{LECTERN}:8765/?code=")
            seen = subprocess.check_output([*student, "-c", VISIT, link], text=True, timeout=120)
        finally:
            server.kill()
    assert seen.split() == ["403", "303", "200", "400", "403", "101"]


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")
def test_systemd_accepts_the_docs_unit(tmp_path):
    unit = tmp_path / "logitlab@8501.service"
    unit.write_text(from_the_docs("ini", {"/opt/logitlab/bin/logitlab": sys.executable}))
    checked = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
    assert (checked.returncode, unit.name in checked.stderr) == (0, False), checked.stderr
