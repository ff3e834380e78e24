"""nginx on loopback, with the set-up that docs/hosting.md shows."""

import os
import re
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

from helpers import ROOT

NGINX = shutil.which("nginx", path=os.pathsep.join([os.environ["PATH"], "/usr/sbin"]))
NAME = "stats.localhost"  # a browser takes it for loopback, and the server for a name like any other
SPOOLS = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


def from_the_docs(language, changes):
    (block,) = re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs/hosting.md").read_text("utf-8"), re.DOTALL)
    assert all(old in block for old in changes)
    return re.sub("|".join(map(re.escape, changes)), lambda found: str(changes[found[0]]), block)


@contextmanager
def nginx(folder, port, servers):
    """Its certificate is made in the folder. The block starts once it listens on the port."""
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", "privkey.pem"]
    subject = ["-subj", f"/CN={NAME}", "-out", "fullchain.pem"]
    subprocess.run(["openssl", "req", "-x509", *key, *subject], cwd=folder, check=True, capture_output=True)
    spools = "".join(f"{kind}_temp_path {folder / kind};" for kind in SPOOLS)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid nginx.pid; events {{}} http {{ access_log off; {spools} {servers} }}"
    )
    process = subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "error.log"])
    try:
        for _ in range(200):
            with socket.socket() as probe:
                if process.poll() is not None or not probe.connect_ex(("127.0.0.1", port)):
                    break
            time.sleep(0.05)
        assert process.poll() is None, (folder / "error.log").read_text()
        yield
    finally:
        process.kill()
        process.wait()
