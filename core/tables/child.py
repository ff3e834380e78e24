"""Running a reader in a child process, where it can be ended at once and where a crash harms nobody else."""

import subprocess
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait

PAUSE = 0.1  # seconds between calls of `waiting`


def output_of(program: str, arguments: Sequence[str], data: bytes, waiting: Callable[[], None]) -> bytes:
    """`program` is a script's path. Raises ChildProcessError if it fails. If `waiting` raises, the program is ended."""
    # -P keeps the program's folder off the path, where one of our files could hide a standard module.
    command = [sys.executable, "-P", program, *arguments]
    with (
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child,
        ThreadPoolExecutor(1) as pool,
    ):
        try:
            talk = pool.submit(child.communicate, data)
            while not wait([talk], PAUSE).done:
                waiting()
        finally:
            child.kill()
    if child.returncode:
        raise ChildProcessError(child.returncode)
    return talk.result()[0]
