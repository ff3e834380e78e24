"""The files of `logitlab FILE`. ui/server/offer.py serves them."""

import json
import os
import secrets
import sys
from pathlib import Path


def check_files(paths: list[Path]) -> None:
    """What is in them is for the page to judge, since there a wrong guess about a file can be corrected."""
    from core import InputError, limits  # slow to import, and most starts name no file

    for path in paths:
        if os.path.isdir(path):
            sys.exit(f"logitlab: {path} is a folder. Name a file in it, or offer its tables to everyone with --data.")
        if not os.path.isfile(path):
            sys.exit(f"logitlab: There is no file at {path}.")
        try:
            with path.open("rb") as stream:
                if not stream.read(1):
                    sys.exit(f"logitlab: {path} is empty.")
        except OSError as error:
            sys.exit(f"logitlab: {path} cannot be read: {error.strerror or error}.")
    try:
        limits.check_bytes(sum(path.stat().st_size for path in paths), what=" with ".join(map(str, paths)))
    except InputError as error:
        sys.exit(f"logitlab: {error}")


def offer(paths: list[Path]) -> str:
    """The secret that opens these files."""
    secret = secrets.token_urlsafe()
    os.environ["LOGITLAB_OFFER"] = json.dumps({"secret": secret, "files": [str(path.absolute()) for path in paths]})
    return secret
