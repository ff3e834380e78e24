"""The zip archive that a project file is."""

import io
import zipfile
import zlib

from core import InputError
from core.limits import MAX_BYTES, MEGABYTE, check_bytes
from core.types import Progress, silent

INDEX = "logitlab-project.json"
PIECE = 4 * MEGABYTE


def is_project(data: bytes) -> bool:
    """By its first member's name, which even a file that is cut off still shows."""
    return data.startswith(b"PK\x03\x04") and data.startswith(INDEX.encode(), 30)


def archive_of(members: dict[str, bytes], progress: Progress) -> bytes:
    output, done, total = io.BytesIO(), 0, sum(map(len, members.values()))
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in members.items():
            with archive.open(name, "w") as member:
                for at in range(0, len(data), PIECE):
                    done += member.write(data[at : at + PIECE])
                    progress(done / total)
    return output.getvalue()


def member_of(data: bytes, name: str, limit: int = MAX_BYTES, progress: Progress = silent) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = archive.getinfo(name).file_size
            check_bytes(size, limit, "Unpacked, a part of it")
            output = io.BytesIO()
            with archive.open(name) as member:  # which gives no more than it declared
                while output.write(member.read(PIECE)):
                    progress(output.tell() / size)
            return output.getvalue()
    except InputError:
        raise
    except zipfile.BadZipFile, zlib.error, KeyError, EOFError, OSError, ValueError, RuntimeError:
        raise InputError("It is cut off or damaged. Save the project again.") from None
