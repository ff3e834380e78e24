"""The work as an address, and an address as an edit. The format is in docs/hosting.md."""

from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

from core import InputError, Settings
from core.datasets.drawing import is_unfinished
from core.datasets.library import link_presets
from core.evaluate.traits import model_alone
from core.links import STEADY_SPLIT_SINCE, VERSION, Query, decode, encode, from_query, pin_base, to_query, value_of
from core.rules import Rule
from core.settings import RULES
from core.tables.values.spelling import tidy
from core.words import quoted

from .answers import ANSWER, shown_by_a_link
from .catalogue import catalogue
from .choices import opened
from .edit import Edit
from .undo import restudying
from .usable import most_of
from .visitor import Visitor
from .work import MOST_KEPT, MOST_PINS, PAGES, SAVED, UPLOAD, Kept, Note, Study, Work, with_features

KNOB = "view."
OPENS_UNNAMED = "breast_cancer"  # the dataset of a link that has settings but names none
OWN_RULES = {
    "v": Rule("view", "The version", "whole", 1, 1_000_000),
    "lesson": Rule("view", "The lesson", "whole", 1, 99),
    "present": Rule("view", "Presentation mode", "switch"),
    "epoch": Rule("view", "The epoch", "whole", 0, 10**9),
}
NO_UPLOAD = "This link was made for an upload, and links never hold data. Upload it again on the Data page."
NO_MODEL = "This link was made for a saved model, and links never hold one. Upload its file on the Data page."


def address_of(work: Work) -> str:
    """Relative to the app's own. It holds what is on screen, and nothing of an upload's cells or columns."""
    view = work.view
    query: Query = {"v": [str(VERSION)]}
    if view.page == "learn":
        query["lesson"] = [str(view.lesson)]
    else:
        query |= {"dataset": [SAVED]} if work.uses_saved else _study_query(work)
    query |= {"present": ["1"]} if view.present else {}
    query |= {KNOB + name: [text] for name, text in sorted(view.knobs.get(view.place, {}).items())}
    return f"{'' if view.page == PAGES[0] else view.page}?{encode(query)}"


def _study_query(work: Work) -> Query:
    study, base, private = work.study, _base(work), work.dataset == UPLOAD
    query = to_query(study.settings, base, private)
    if study.pins and not private:
        unsaid = pin_base(base, study.settings)
        query["pin"] = [encode(to_query(pin, unsaid, always=["learning_rate"])) for pin in study.pins]
    if study.kept and not private:
        query["kept"] = [encode(_kept_query(kept, base)) for kept in study.kept]
    if study.case and work.view.page == "predict" and not private:
        query["case"] = [text for pair in sorted(study.case.items()) for text in pair]
    if study.epoch is not None and work.view.page == "playground":
        query["epoch"] = [str(study.epoch)]
    return query


def _kept_query(kept: Kept, base: Settings) -> Query:
    return {"number": [str(kept.number)], "name": [kept.name]} | to_query(kept.settings, model_alone(base), always=())


def _kept_from(query: Query, base: Settings, problems: list[str]) -> Kept:
    """It is not tried here: Compare says what keeps a model from being fitted."""
    settings, faults = from_query(query, model_alone(base))
    problems.extend(faults)
    number = next((n for n in range(1, MOST_KEPT + 1) if query.get("number") == [str(n)]), 0)
    return Kept(tidy(query.get("name", [""])[-1]), model_alone(settings), number)


def _base(work: Work) -> Settings:
    """What a link means by the settings that it leaves out."""
    key = work.dataset
    if key in link_presets():
        return link_presets()[key]
    return catalogue()[key].settings if key in catalogue() else work.study.suggested


class Navigate(Edit, frozen=True):
    """A first load, a pasted link, Back or Forward."""

    value: str = ""
    by_history: bool = False
    mark: str = ""  # of the table that a step in the history was made for
    new_to_phone: bool = False  # the screen is a phone's, and the address is not one that this tab wrote

    def apply(self, me: Visitor) -> Work:
        parts = urlsplit(f"/./{self.value}")
        page = next((page for page in PAGES if page == parts.path.strip("/.").lower()), PAGES[0])
        query = decode(parts.query)
        own, problems = _own_values(query)
        work = me.work.showing(page=page, dialog="")
        if own.get("v", 1) > VERSION:
            problems.append("This link comes from a newer Logit Lab, so parts of it may be misread. Update Logit Lab.")
        if own or query.keys() & {*RULES, "pin", "kept", "case"} or any(name.startswith(KNOB) for name in query):
            present = own.get("present", False) and not self.new_to_phone
            work = work.showing(lesson=own.get("lesson", work.view.lesson), present=present)
            knobs = {name.removeprefix(KNOB): texts[-1] for name, texts in query.items() if name.startswith(KNOB)}
            work = work.showing(knobs=work.view.knobs | {work.view.place: knobs})
            if page == "learn" and knobs.get(ANSWER, "").isdecimal():
                work = replace(work, answers=shown_by_a_link(work.answers, work.view.lesson))
            if page != "learn" or query.get("dataset", [UPLOAD])[-1] not in (UPLOAD, SAVED):
                work = self._with_dataset(me.at(work), query, own, problems)
        return work.noting(*(Note("warning", problem) for problem in problems))

    def _with_dataset(self, me: Visitor, query: Query, own: dict[str, Any], problems: list[str]) -> Work:
        key = query.get("dataset", [OPENS_UNNAMED])[-1]
        if key == SAVED:
            problems += [] if me.work.saved else [NO_MODEL]
            return me.work.using_saved(True)
        if key not in me.titles:
            unknown = f"The link's dataset {quoted(key, 40)} is not on this server, so another is open."
            problems.append(NO_UPLOAD if key == UPLOAD else unknown)
            return me.work
        first_time = key != UPLOAD and key not in me.work.studies
        me = me.at(opened(me.work, key).showing(rejected={}))
        if self.mark not in ("", me.work.table_mark):
            problems.append("That step was made with another upload or sheet, so this one keeps its own settings.")
            return me.work
        version, epoch = own.get("v", 1), own.get("epoch")
        study = _upload_study(me, query, problems) if key == UPLOAD else _public_study(me, query, version, problems)
        work = me.work.with_study(replace(study, epoch=epoch) if me.view.page == "playground" else study)
        return work if self.by_history or first_time else restudying(me.study, work, "what the link replaced")


def _own_values(query: Query) -> tuple[dict[str, Any], list[str]]:
    values, problems = {}, []
    for name in OWN_RULES.keys() & query.keys():
        try:
            values[name] = OWN_RULES[name].checked(value_of(query[name], OWN_RULES[name]))
        except InputError as error:
            problems.append(f"The link's {name} was ignored. {error}")
    return values, sorted(problems)


def _upload_study(me: Visitor, query: Query, problems: list[str]) -> Study:
    """Its columns, pins and kept models are not in the address, so they stay as they are."""
    public = {name: texts for name, texts in query.items() if name in RULES and not RULES[name].private}
    wanted, faults = from_query(public, me.study.suggested)
    problems += faults
    changes = {n: v for n, v in wanted.differences(me.study.settings).items() if not RULES[n].private}
    if not changes:
        return me.study
    settings = _trainable(me, me.settings.but(**changes), me.settings, problems)
    others = {name: value for name, value in settings.differences(me.settings).items() if name != "learning_rate"}
    return me.study.choosing(**others).at_rate(settings.learning_rate)


def _public_study(me: Visitor, query: Query, version: int, problems: list[str]) -> Study:
    base = _base(me.work)

    def read(query: Query, unsaid: Settings) -> Settings:
        wanted, faults = from_query(query, unsaid, version)
        problems.extend(faults)
        settings = _trainable(me, wanted, base, problems)
        return settings if version >= STEADY_SPLIT_SINCE else _with_its_old_split(me, settings)

    settings = read(query, base)
    pins = tuple(read(decode(pin), pin_base(base, settings, version)) for pin in query.get("pin", [])[:MOST_PINS])
    case = query.get("case", [])
    typed = dict(zip(case[::2], case[1::2], strict=False)) if me.view.page == "predict" else me.study.case
    study = replace(study_of(settings, me.dataset.settings), pins=pins, case=typed, epoch=me.study.epoch)
    return study.keeping(_kept_from(decode(text), base, problems) for text in query.get("kept", [])[:MOST_KEPT])


def _with_its_old_split(me: Visitor, settings: Settings) -> Settings:
    problem = None if is_unfinished(settings) else me.setup_for(settings).problem
    if problem is None or problem.shuffled_last == 1:
        return settings
    return settings.but(shuffled_last=problem.outcome.positive[0])


def study_of(settings: Settings, suggested: Settings) -> Study:
    """The choices that lead from the suggestions to these settings."""
    chosen = settings.differences(suggested)
    chosen.pop("learning_rate", None)
    if chosen.pop("features", None) is None:
        return Study(suggested, chosen).at_rate(settings.learning_rate)
    ticks = {name: False for name in suggested.features or () if name not in (settings.features or ())}
    return Study(suggested, chosen, ticks | dict.fromkeys(settings.features or (), True)).at_rate(
        settings.learning_rate
    )


def _trainable(me: Visitor, wanted: Settings, base: Settings, problems: list[str]) -> Settings:
    """The wanted settings less any that cannot be used, with each column named as the table spells it."""
    settings, faults = most_of(wanted, base, me.check)
    problems += [f"The link's {name} was ignored. {fault}" for name, fault in faults.items()]
    if is_unfinished(settings):
        return settings
    problem = me.setup_for(settings).problem
    settings = settings.but(
        target=problem.outcome.column,
        categorical=[problem.table[name].name for name in settings.categorical],
        references=problem.references,
        shapes=[(problem.table[name].name, text) for name, text in settings.shapes],
        merges=[(problem.table[name].name, *labels) for name, *labels in settings.merges],
        interactions=[[problem.table[name].name for name in pair] for pair in settings.interactions],
    )
    return with_features(settings, [column.name for column in problem.columns])
