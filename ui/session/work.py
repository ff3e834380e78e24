"""All that a visitor has done, as one frozen value. The browser keeps it, and a project file stores it."""

import hashlib
import json
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import Any, Literal, get_args

import msgspec

from core import InputError, Settings
from core.errors import Answer, Question
from core.models.first_choices import unchosen_rate
from core.notes import as_json
from core.settings import RULES
from core.words import listing

from .answers import Answered
from .output import Output
from .report_choices import ReportChoices

VERSION = 3
UPLOAD, SAVED = "upload", "saved"  # in the picker, among the datasets
MOST_PINS = 4
MOST_KEPT, LONGEST_NAME = 4, 60
# The settings that say what is predicted.
SIDES, COUNTING = ("positive", "negative", "cut"), ("counts", "trials", "failures")
CLASSES = ("target", *SIDES, *COUNTING)
Page = Literal["playground", "data", "evaluate", "explain", "predict", "report", "learn"]
PAGES: tuple[Page, ...] = get_args(Page)


@dataclass(frozen=True)
class File:
    """Bytes that the browser holds under `id`, or one member of them if they are a project file."""

    id: str
    name: str
    size: int
    member: str = ""


@dataclass(frozen=True)
class Reading:
    """The user's corrections to how one sheet is read. They are `read_table`'s keywords, by the file's own names."""

    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header_row: int | None = None
    types: dict[str, str] = field(default_factory=dict)
    marked: dict[str, dict[str, bool]] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)

    def name_in_file(self, name: str) -> str:
        return next((own for own, given in self.names.items() if given == name), name)


@dataclass(frozen=True)
class TableKey:
    files: tuple[File, ...]
    options: str


@dataclass(frozen=True)
class Source:
    """Files to stack, and how to read them."""

    files: tuple[File, ...]
    sheet: str = ""  # "" is the one that the reader picks
    usual_sheet: str = ""  # its name, once another has been chosen
    readings: dict[str, Reading] = field(default_factory=dict)  # by sheet

    @property
    def name(self) -> str:
        return listing((file.name for file in self.files), 2)

    @property
    def reading(self) -> Reading:
        return self.readings.get(self.sheet, Reading())

    @property
    def options(self) -> dict[str, Any]:
        return vars(self.reading) | {"sheet": self.sheet or None}

    @property
    def key(self) -> TableKey:
        return TableKey(self.files, json.dumps(self.options, sort_keys=True))

    def read_with(self, **corrections: Any) -> Source:
        return replace(self, readings=self.readings | {self.sheet: replace(self.reading, **corrections)})


@dataclass(frozen=True)
class Kept:
    """A best fit to compare others with."""

    name: str
    settings: Settings  # its target, terms and penalty. The classes, the judge and the seed follow the study's.
    number: int = 0  # from 1. It stays through renamings and removals, and gives the model its colour.


def unused_name(name: str, taken: Collection[str]) -> str:
    numbered = (f"{name[: LONGEST_NAME - 4]} ({number})" for number in count(2))
    return next(other for other in numbered if other not in taken) if name in taken else name


@dataclass(frozen=True)
class Study:
    """The work on one table. A suggestion is made once, and fills only what has not been chosen."""

    suggested: Settings
    chosen: dict[str, Any] = field(default_factory=dict)  # any setting but the features
    ticks: dict[str, bool] = field(default_factory=dict)  # features that the user put in or left out
    pins: tuple[Settings, ...] = ()
    case: dict[str, str] = field(default_factory=dict)  # the one-case form as typed, by feature
    classes: dict[str, dict[str, Any]] = field(default_factory=dict)  # chosen for earlier targets, by target
    epoch: int | None = None  # on screen; None is the last
    columns: dict[str, str] = field(default_factory=dict)  # an upload's names and kinds, to follow them by
    kept: tuple[Kept, ...] = ()

    def __post_init__(self) -> None:
        if len(self.pins) > MOST_PINS or any(pin.dataset != self.settings.dataset for pin in self.pins):
            raise InputError("The pins do not belong to their dataset.")
        if self.kept != _distinct(self.kept):
            raise InputError("The kept models need names and numbers of their own.")

    @cached_property
    def settings(self) -> Settings:
        settings = self.suggested.but(**self.chosen)
        if "learning_rate" not in self.chosen and (rate := unchosen_rate(settings)) != settings.learning_rate:
            settings = settings.but(learning_rate=rate)
        names = [name for name in self.suggested.features or () if name not in self.ticks]
        names += [name for name, on in self.ticks.items() if on]
        spent = settings.target, settings.counts, settings.trials, settings.failures
        return with_features(settings, [name for name in names if name not in spent])

    def choosing(self, **changes: Any) -> Study:
        checked = self.suggested.but(**changes)
        return replace(self, chosen=self.chosen | {name: getattr(checked, name) for name in changes})

    def at_rate(self, rate: float | None) -> Study:
        """An address always has a rate. It counts as chosen only if it is not the one that would be used anyway."""
        return self if rate == self.settings.learning_rate else self.choosing(learning_rate=rate)

    def ticking(self, ticks: dict[str, bool]) -> Study:
        return replace(self, ticks={name: on for name, on in self.ticks.items() if name not in ticks} | ticks)

    def keeping(self, models: Iterable[Kept]) -> Study:
        return replace(self, kept=_distinct(list(models)))


def _distinct(models: Sequence[Kept]) -> tuple[Kept, ...]:
    """As many as may be kept, each with a name and a number that no other has."""
    found: list[Kept] = []
    for kept in models[:MOST_KEPT]:
        free = [number for number in range(1, MOST_KEPT + 1) if all(other.number != number for other in found)]
        name = unused_name(kept.name[:LONGEST_NAME] or "Model", [other.name for other in found])
        found.append(Kept(name, kept.settings, kept.number if kept.number in free else free[0]))
    return tuple(found)


def with_features(settings: Settings, names: list[str]) -> Settings:
    return settings.but(features=names, interactions=[p for p in settings.interactions if set(p) <= set(names)])


@dataclass(frozen=True)
class Upload:
    source: Source
    studies: dict[str, Study]  # by sheet
    waiting: Reading = field(default_factory=Reading)  # corrections of columns that only earlier versions had

    def __post_init__(self) -> None:
        if self.source.sheet not in self.studies or any(s.settings.dataset != UPLOAD for s in self.studies.values()):
            raise InputError("The upload's choices are missing.")


@dataclass(frozen=True)
class Refused:
    """An upload that could not be used. It stays, so that its reading can be corrected."""

    source: Source
    reason: str
    answers: tuple[Answer, ...] = ()  # if the reason is a question
    target: str = ""  # that the user tried

    @property
    def error(self) -> InputError:
        return Question(self.reason, *self.answers) if self.answers else InputError(self.reason)


@dataclass(frozen=True)
class SavedModel:
    file: File
    used_on: tuple[str, ...] = ()  # it is in use, and hides the open dataset, while that is one of these
    case: dict[str, str] = field(default_factory=dict)  # apart from a study's, which may go into a link
    threshold: float | None = None  # if the user has set one in place of the file's

    def __post_init__(self) -> None:
        if self.threshold is not None:
            RULES["threshold"].checked(self.threshold)


@dataclass(frozen=True)
class Rejection:
    text: str
    reason: str


@dataclass(frozen=True)
class View:
    page: Page = "playground"
    lesson: int = 1
    present: bool = False
    knobs: dict[str, dict[str, str]] = field(default_factory=dict)  # tabs, folds and lesson controls, by place
    rejected: dict[str, Rejection] = field(default_factory=dict)  # what stands in a setting's box, unused
    dialog: str = ""
    stopped: str = ""  # the names of jobs, with spaces between
    allowed: tuple[str, ...] = ()  # long jobs that the user agreed to

    @property
    def place(self) -> str:
        return f"lesson {self.lesson}" if self.page == "learn" else self.page


@dataclass(frozen=True)
class Note:
    kind: Literal["info", "warning", "error"]
    text: str
    cause: str = ""  # the kind of edit that it answers


Part = Literal["dataset", "studies", "upload", "seconds", "saved", "carried", "outputs", "report", "answers"]


@dataclass(frozen=True)
class Earlier:
    """What an edit replaced: whole `parts` of the work, which are all that `work` holds, and any change to a study."""

    what: str
    work: Work
    parts: tuple[Part, ...] = ()
    study: tuple[Study, Study] | None = None  # before and after
    table: str = ""  # what that study was of
    no_seconds: tuple[str, ...] = ()  # the datasets that had no second file


@dataclass(frozen=True)
class Work:
    dataset: str
    version: int = VERSION
    studies: dict[str, Study] = field(default_factory=dict)  # by dataset; an upload holds its own
    upload: Upload | None = None
    refused: Refused | None = None
    seconds: dict[str, Source] = field(default_factory=dict)  # the files to score, by subject
    saved: SavedModel | None = None
    carried: dict[str, File] = field(default_factory=dict)  # class files that came in a project, by dataset
    outputs: dict[str, Output] = field(default_factory=dict)  # by subject
    report: ReportChoices = field(default_factory=ReportChoices)
    answers: dict[int, Answered] = field(default_factory=dict)  # by lesson
    view: View = View()
    notes: tuple[Note, ...] = ()
    past: tuple[Earlier, ...] = ()
    undone: tuple[Earlier, ...] = ()

    @property
    def study(self) -> Study:
        if self.dataset == UPLOAD and self.upload:
            return self.upload.studies[self.upload.source.sheet]
        return self.studies[self.dataset]

    @property
    def uses_saved(self) -> bool:
        return bool(self.saved and self.dataset in self.saved.used_on)

    @property
    def subject(self) -> str:
        """What every page is about: the saved model, or else the open dataset."""
        return SAVED if self.uses_saved else self.dataset

    @property
    def second(self) -> Source | None:
        return self.seconds.get(self.subject)

    @property
    def output(self) -> Output:
        return self.outputs.get(self.subject, Output())

    @property
    def refused_a_correction(self) -> bool:
        return bool(self.refused and self.upload and self.refused.source.files == self.upload.source.files)

    def with_second(self, source: Source | None) -> Work:
        others = {key: other for key, other in self.seconds.items() if key != self.subject}
        return replace(self, seconds=others | ({self.subject: source} if source else {}))

    def with_output(self, output: Output | None) -> Work:
        others = {key: other for key, other in self.outputs.items() if key != self.subject}
        return replace(self, outputs=others | ({self.subject: output} if output else {}))

    @property
    def table_mark(self) -> str:
        """Tells one upload or sheet from another, and says nothing about either."""
        if self.dataset != UPLOAD or not self.upload:
            return self.dataset
        return hashlib.sha256(repr((self.upload.source.files, self.upload.source.sheet)).encode()).hexdigest()[:16]

    def on_sheet(self, sheet: str) -> Work:
        upload = self.upload and replace(self.upload, source=replace(self.upload.source, sheet=sheet))
        return replace(self, upload=upload)

    def with_study(self, study: Study) -> Work:
        if self.dataset == UPLOAD and self.upload:
            studies = self.upload.studies | {self.upload.source.sheet: study}
            return replace(self, upload=replace(self.upload, studies=studies))
        return replace(self, studies=self.studies | {self.dataset: study})

    def showing(self, **changes: Any) -> Work:
        return replace(self, view=replace(self.view, **changes))

    def noting(self, *notes: Note) -> Work:
        return replace(self, notes=(*self.notes, *notes))

    def using_saved(self, on: bool) -> Work:
        return replace(self, saved=self.saved and replace(self.saved, used_on=(self.dataset,) * on))

    @property
    def sources(self) -> list[Source]:
        """Those that may be wanted as tables while this dataset is open."""
        found = [part.source for part in (self.upload, self.refused) if part] + [self.second] * bool(self.second)
        return [*filter(None, found), *(Source((file,)) for file in self.carried.values())]

    @property
    def files(self) -> list[File]:
        found = [file for source in (*self.sources, *self.seconds.values()) for file in source.files]
        return list(dict.fromkeys(found + ([self.saved.file] if self.saved else [])))

    def with_files(self, moved: Callable[[File], File]) -> Work:
        def source(old: Source) -> Source:
            return replace(old, files=tuple(map(moved, old.files)))

        return replace(
            self,
            upload=self.upload and replace(self.upload, source=source(self.upload.source)),
            refused=self.refused and replace(self.refused, source=source(self.refused.source)),
            seconds={key: source(second) for key, second in self.seconds.items()},
            saved=self.saved and replace(self.saved, file=moved(self.saved.file)),
            carried={key: moved(file) for key, file in self.carried.items()},
        )


def to_json(work: Work) -> str:
    return as_json(work).decode()


def from_json(text: str | bytes) -> Work:
    """Checked field by field, since it comes from a browser or a file."""
    try:
        version = version_of(text)
        if version not in range(1, VERSION + 1):
            raise InputError(f"It is version {version}, and this Logit Lab reads up to {VERSION}. Update Logit Lab.")
        work = replace(msgspec.json.decode(text, type=Work), version=VERSION)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"It is damaged: {str(error)[:200]}.") from None
    has_study = work.upload if work.dataset == UPLOAD else work.dataset in work.studies
    if not has_study or any(study.settings.dataset != key for key, study in work.studies.items()):
        raise InputError("It is damaged: a dataset's choices are missing.")
    return _from_version_1(work) if version == 1 else work


def version_of(text: str | bytes) -> int:
    return msgspec.json.decode(text, type=_Versioned).version


def _from_version_1(work: Work) -> Work:
    """Its splits shuffled the positive class last, whichever that was."""

    def keeping_its_split(settings: Settings, in_use: Settings) -> Settings:
        return settings.but(shuffled_last=next(iter(in_use.positive), ""))

    def migrated(studies: dict[str, Study]) -> dict[str, Study]:
        return {
            key: replace(
                study,
                suggested=keeping_its_split(study.suggested, study.settings),
                pins=tuple(keeping_its_split(pin, pin) for pin in study.pins),
            )
            for key, study in studies.items()
        }

    upload = work.upload and replace(work.upload, studies=migrated(work.upload.studies))
    return replace(work, studies=migrated(work.studies), upload=upload)


@dataclass(frozen=True)
class _Versioned:
    version: int
