"""Our options as the environment gives them, which is the only way under `streamlit run`."""

import os
import sys
from argparse import ArgumentTypeError

from .launcher.options import folder, positive


def _switch(text: str) -> None:
    if text not in ("0", "1"):
        raise ArgumentTypeError(f"{text!r} is neither 1 nor 0")


CHECKS = {"DATA": folder, "MEMORY": positive, "UPLOAD_LIMIT": positive, "NO_CLASS_CODE": _switch}


def check_environment() -> None:
    for name, check in CHECKS.items():
        try:
            if text := os.environ.get(f"LOGITLAB_{name}"):
                check(text)
        except ArgumentTypeError as error:
            sys.exit(f"logitlab: LOGITLAB_{name} in the environment: {error}")
