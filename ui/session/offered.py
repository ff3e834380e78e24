"""Opening the files that `logitlab FILE` was started on, once the browser has fetched them."""

from core import InputError

from .archive import is_project
from .edit import Edit
from .files import Receive
from .visitor import Visitor
from .work import File, Work


class OpenOffered(Edit, frozen=True):
    files: tuple[File, ...] = ()

    def apply(self, me: Visitor) -> Work:
        if not self.files:
            raise InputError(
                "The file was not opened. Its address works only on the computer that runs Logit Lab, until that is "
                "stopped or the file is moved. Run the command again, or upload the file."
            )
        work = Receive("upload", self.files).apply(me)
        if is_project(me.content(self.files[0])):  # it has a page of its own
            return work
        return work.showing(page="predict" if work.uses_saved else "data")
