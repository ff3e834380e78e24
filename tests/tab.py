"""A browser tab without the browser: it keeps the work and the files, and speaks to the server's own code."""

import contextlib
import json
from pathlib import Path

import msgspec

import app  # noqa: F401 - its pages define edits
from core.types import silent
from ui.session.cache import Cache
from ui.session.exchange import Connection, Message, Numbered, answer
from ui.session.files import Receive
from ui.session.visitor import Browser
from ui.session.work import File


class Tab:
    """With `forgetful`, every message goes to a server that has just started."""

    def __init__(self, forgetful=False):
        self.forgetful, self.files, self.asked = forgetful, {}, []
        self.work, self.number, self.connection = None, 0, Connection(Cache())
        self.do()

    def message(self, *edits):
        edits = [Numbered(self.number + at, msgspec.to_builtins(edit)) for at, edit in enumerate(edits, start=1)]
        absent = tuple(name for name, data in self.files.items() if data is None)
        message = Message("", "line", 1, self.number, self.work, tuple(edits), Browser(absent=absent))
        return msgspec.json.decode(msgspec.json.encode(message), type=Message)

    def do(self, *edits):
        if self.forgetful:
            self.connection = Connection(Cache())
        self.me, reply = answer(self.message(*edits), self.connection, self)
        self.reply = json.loads(json.dumps(reply))
        self.work, self.number = reply["work"], reply["number"]
        assert "fault in Logit Lab" not in self.notes
        return self

    def hold(self, source, name="mine.csv"):
        data, name = (source.read_bytes(), source.name) if isinstance(source, Path) else (source, name)
        data = data.encode() if isinstance(data, str) else data
        file = File(f"file {len(self.files)}", name, len(data))
        self.files[file.id] = data
        return file

    def upload(self, source, name="mine.csv", box="upload"):
        return self.do(Receive(box, (self.hold(source, name),)))

    def download(self, edit):
        self.do(edit)
        return self.connection.cache.deliveries[self.number][1]

    @property
    def settings(self):
        return self.me.settings

    @property
    def notes(self):
        return " ".join(note.text for note in self.me.work.notes)

    @property
    def address(self):
        return self.reply["address"]

    # The server's Screen.

    def during(self, _edit):
        return self

    def watch(self, *_):
        return contextlib.nullcontext(silent)

    def ask_for(self, file):
        self.asked.append(file.name)
        arrival = self.connection.cache.awaited[file.id]
        arrival.data = self.files[file.id]
        arrival.done.set()
