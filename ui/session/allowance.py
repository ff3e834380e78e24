"""How much memory the server may take, and how big an upload may be."""

import os
from pathlib import Path

import psutil

from core.limits import LESS, MAX_BYTES, MEGABYTE, check_size

from ..hosting import is_shared

SHARED_UPLOAD_BYTES = 100 * MEGABYTE
OWN_GROUP, GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def memory_budget() -> int:
    machine = min([psutil.virtual_memory().total, *_group_limits()])
    if given := os.environ.get("LOGITLAB_MEMORY"):
        return min(int(float(given) * 1024 * MEGABYTE), machine)
    return machine // 2 if is_shared() else machine * 3 // 4


def _group_limits() -> list[int]:
    """A container, or systemd's MemoryMax, allows less than the machine has."""
    own = OWN_GROUP.read_text("utf-8").rpartition("::/")[2].strip() if OWN_GROUP.exists() else ""
    files = [GROUPS / group / "memory.max" for group in (Path(own), *Path(own).parents)]
    files.append(GROUPS / "memory" / "memory.limit_in_bytes")  # where the first version of control groups has it
    texts = [file.read_text("utf-8").strip() for file in files if file.exists()]
    return [int(text) for text in texts if text.isdecimal()]


def upload_limit() -> int:
    if given := os.environ.get("LOGITLAB_UPLOAD_LIMIT"):
        return min(int(float(given) * MEGABYTE), MAX_BYTES)
    return SHARED_UPLOAD_BYTES if is_shared() else MAX_BYTES


def check_upload(*sizes: int) -> None:
    limit = upload_limit()
    advice = LESS if sum(sizes) > MAX_BYTES else f"{LESS} The server's host can raise it with --upload-limit."
    check_size(sum(sizes), limit, "The upload" if len(sizes) == 1 else "Their size together", advice)
