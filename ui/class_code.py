"""The code that keeps the host's tables to the class."""

import hmac
import os
import re
import secrets
import sys
import tempfile
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import quote

from .hosting import Hosting

PARAMETER = "code"
LETTERS = "23456789abcdefghjkmnpqrstuvwxyz"  # none that is taken for another on a projector
SHORTEST, LONGEST = 6, 64
SEAL_DIGITS = 20


@dataclass(frozen=True)
class ClassCode:
    text: str
    secret: bytes

    @property
    def sealed(self) -> str:
        """What links and cookies carry. Its seal is too long to guess, so it never waits behind those who try."""
        seal = hmac.digest(self.secret, f"seal {plain(self.text)}".encode(), "sha256").hex()[:SEAL_DIGITS]
        return f"{quote(plain(self.text))}.{seal}"

    def is_sealed_in(self, given: str) -> bool:
        return hmac.compare_digest(quote(given).encode(), self.sealed.encode())

    def is_typed_in(self, given: str) -> bool:
        """A link from a copy of the server that has another secret counts as typed."""
        typed = re.sub(rf"\.[0-9a-f]{{{SEAL_DIGITS}}}$", "", given)
        return hmac.compare_digest(plain(typed).encode(), plain(self.text).encode())


def class_code(hosting: Hosting) -> ClassCode | None:
    """None where none is asked for. Raises ValueError if the host's own would not do."""
    chosen, folder = os.environ.get("LOGITLAB_CLASS_CODE"), os.environ.get("LOGITLAB_DATA")
    if chosen:
        if not SHORTEST <= len(plain(chosen)) <= LONGEST:
            raise ValueError(f"a class code needs {SHORTEST} to {LONGEST} letters or digits")
        return ClassCode(chosen, _secret())
    if not (folder and hosting.is_shared) or os.environ.get("LOGITLAB_NO_CLASS_CODE") == "1":
        return None
    digest = hmac.digest(_secret(), b"code " + os.fsencode(Path(folder).resolve()), "sha256")
    letters = "".join(LETTERS[byte % len(LETTERS)] for byte in digest)
    return ClassCode(f"{letters[:4]}-{letters[4:8]}", _secret())


def with_code(link: str, code: ClassCode | None) -> str:
    return f"{link}{'&' if '?' in link else '?'}{PARAMETER}={code.sealed}" if code else link


def plain(text: str) -> str:
    """Without the capitals, spaces and dashes that phones and people add."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


@cache
def _secret() -> bytes:
    """Kept in a file, so that a restart or a second copy has the same code."""
    try:
        path = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state", "logitlab", "secret")
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=path.parent, buffering=0) as new, suppress(FileExistsError):
                new.write(secrets.token_hex().encode())
                os.link(new.name, path)  # of two copies that start at once, one wins
        if len(secret := path.read_bytes()) < 32:
            raise OSError(f"{path} is too short")
    except (OSError, RuntimeError) as error:
        advice = "Unless you give --class-code, the code will change at the next start."
        print(f"The class code's secret cannot be kept: {error}. {advice}", file=sys.stderr)
        return secrets.token_bytes()
    return secret
