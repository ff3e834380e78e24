"""The saved model: versioned JSON, checked field by field. The format is in docs/model-format.md."""

import json
import math
import os
from dataclasses import asdict
from pathlib import Path
from typing import Any, get_args

import numpy as np

from ..errors import InputError
from ..limits import MAX_MODEL_BYTES, MAX_TERMS, check_bytes
from ..prepare.features import POOLED, Category, Feature, Quantity
from ..prepare.outcome import Counting, Outcome
from ..prepare.recipe import Recipe, Term
from ..settings import RULES
from ..tables.values.spelling import label_key
from ..types import Floats
from .fitted import Fitted, Method
from .notes import Caution

FORMAT, VERSION = "logitlab-model", 2
Source = str | bytes | os.PathLike[str]


def save_model(model: Fitted) -> str:
    return json.dumps(model_document(model), indent=1, allow_nan=False)


def model_document(model: Fitted) -> dict[str, Any]:
    profile = model.profile
    return {
        "format": FORMAT,
        "version": VERSION,
        "method": model.method,
        "outcome": asdict(model.outcome),
        "features": [
            {"type": "category" if isinstance(f, Category) else "quantity", **asdict(f)} for f in model.recipe.features
        ],
        "terms": [asdict(term) for term in model.recipe.terms],
        "weights": model.weights.tolist(),
        "threshold": model.threshold,
        "seed": model.seed,
        "row_count": model.row_count,
        "deviance": model.deviance,
        "null_deviance": model.null_deviance,
        "notes": list(model.notes),
        "covariance": None if model.covariance is None else model.covariance.tolist(),
        "profile": None if profile is None else [[None if v != v else v for v in row] for row in profile.tolist()],
    }


def read_model(source: Source) -> Fitted:
    if isinstance(source, os.PathLike) or (isinstance(source, str) and source.endswith(".json")):
        if not os.path.isfile(source):
            raise InputError(f"There is no file at {str(source)[:200]!r}.")
        check_bytes(os.path.getsize(source), MAX_MODEL_BYTES, "The model file")
        source = Path(source).read_bytes()
    check_bytes(len(source), MAX_MODEL_BYTES, "The model file")
    try:
        document = json.loads(source)
    except (ValueError, RecursionError):
        raise InputError("This is not a model file: it is not JSON, or it is cut off. Save the model again.") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError("This JSON file is not a Logit Lab model. Choose a file saved from the Predict page.")
    top = _Part(document, "model")
    if top.get("version", int) not in (1, VERSION):
        raise InputError(
            f"This model file is version {document['version']}, and this Logit Lab reads up to version {VERSION}. "
            "Update Logit Lab."
        )
    return _model(_from_version_1(top) if document["version"] == 1 else top)


def _from_version_1(top: "_Part") -> "_Part":
    """Its day_first of false also stood for dates that showed no order, so it settles nothing."""
    outcome = top.get("outcome", dict) | {"counting": asdict(Counting()), "former_name": ""}
    added: dict[str, Any] = {"former_name": "", "codes": []}
    features = [
        part.value | {"day_first": part.value.get("day_first") or None, "is_yes_no": False} | added
        for part in top.parts("features")
    ]
    return _Part(top.value | {"outcome": outcome, "features": features}, top.where)


class _Part:
    """One JSON object, and where in the file it is."""

    def __init__(self, value: Any, where: str) -> None:
        self.value, self.where = value, where
        self.require(isinstance(value, dict), "is not an object")

    def require(self, holds: Any, problem: str) -> None:
        if not holds:
            raise InputError(f"The model file is damaged: {self.where} {problem}. Save the model again.")

    def get(self, key: str, kind: type) -> Any:
        return self._checked(self.value.get(key), kind, key)

    def items(self, key: str, kind: type) -> tuple[Any, ...]:
        return tuple(self._checked(item, kind, key) for item in self.get(key, list))

    def parts(self, key: str) -> list["_Part"]:
        return [_Part(item, f"{key}[{place}]") for place, item in enumerate(self.get(key, list))]

    def matrix(self, key: str, shape: tuple[int, int], gaps: bool = False) -> Floats | None:
        if self.value.get(key) is None:
            return None
        rows = self.items(key, list)
        self.require(len(rows) == shape[0] and all(len(row) == shape[1] for row in rows), f"has a misshapen “{key}”")
        return np.array([[np.nan if gaps and v is None else self._checked(v, float, key) for v in row] for row in rows])

    def _checked(self, value: Any, kind: type, key: str) -> Any:
        if kind is float and type(value) is int and abs(value) < 1e300:
            value = float(value)
        infinite = isinstance(value, float) and not math.isfinite(value)
        broken_text = isinstance(value, str) and value.encode(errors="ignore").decode() != value
        self.require(type(value) is kind and not infinite and not broken_text, f"has a missing or invalid “{key}”")
        return value


def _model(top: _Part) -> Fitted:
    features = tuple(map(_feature, top.parts("features")))
    top.require(len({feature.name for feature in features}) == len(features), "names a feature twice")
    top.require(len(top.get("terms", list)) <= MAX_TERMS, f"has over {MAX_TERMS:,} terms")
    recipe = Recipe(features, tuple(_term(part, features) for part in top.parts("terms")))
    with np.errstate(all="ignore"):
        top.require(len({t.factors for t in recipe.terms}) == len(recipe.terms), "has a term twice")
        top.require(not recipe.orphaned(), "has a term without its lower terms")
    weights = np.array(top.items("weights", float))
    top.require(len(weights) == len(recipe.terms) + 1, "does not have one weight for each term and the bias")
    top.require(top.get("method", str) in get_args(Method), "names an unknown method")
    return Fitted(
        recipe=recipe,
        outcome=_outcome(_Part(top.get("outcome", dict), "outcome")),
        weights=weights,
        method=top.get("method", str),
        row_count=top.get("row_count", int),
        deviance=top.get("deviance", float),
        null_deviance=top.get("null_deviance", float),
        threshold=RULES["threshold"].checked(top.get("threshold", float)),
        seed=RULES["seed"].checked(top.get("seed", float)),
        notes=_with_kinds(top.items("notes", str), top.get("method", str)),
        covariance=top.matrix("covariance", (len(weights), len(weights))),
        saved_profile=top.matrix("profile", (len(weights), 3), gaps=True),
    )


def _with_kinds(notes: tuple[str, ...], method: str) -> tuple[str, ...]:
    """The file stores words alone. A caution is always its last note."""
    if notes and method == "Firth":
        return *notes[:-1], Caution.of("separation", notes[-1])
    if notes and notes[-1].startswith("The run blew up"):
        return *notes[:-1], Caution.of("blow-up", notes[-1])
    return notes


def _outcome(part: _Part) -> Outcome:
    cut = None if part.value.get("cut") is None else part.get("cut", float)
    positive, negative = part.items("positive", str), part.items("negative", str)
    part.require(cut is not None or (positive and negative and not {*positive} & {*negative}), "lacks two classes")
    counted = _Part(part.get("counting", dict), "counting")
    counting = Counting(*(counted.get(kind, str) for kind in ("counts", "trials", "failures")))
    coded, former_name = part.get("coded", bool), part.get("former_name", str)
    former_counts = part.get("former_counting_name", str) if "former_counting_name" in part.value else ""
    return Outcome(part.get("column", str), positive, negative, cut, coded, counting, former_name, former_counts)


def _feature(part: _Part) -> Feature:
    name, former_name = part.get("name", str), part.get("former_name", str)
    if part.get("type", str) == "category":
        levels, shares, pooled = (
            part.items("levels", str),
            part.items("shares", float),
            part.items("pooled", str),
        )
        part.require(len(set(map(label_key, levels))) == len(levels) == len(shares) > 1, "has mismatched levels")
        part.require(min(shares) >= 0 and abs(sum(shares) - 1) < 1e-6, "has shares that do not add up to 1")
        part.require(not pooled or POOLED in levels, "has pooled labels but no level for them")
        return Category(name, levels, shares, pooled, part.get("coded", bool), former_name, part.items("codes", float))
    part.require(part.get("type", str) == "quantity", "has an unknown type")
    centre, scale, median, low, high = (part.get(key, float) for key in ("centre", "scale", "median", "low", "high"))
    is_date, largest = part.get("is_date", bool), 3e6 if part.get("is_date", bool) else 1e101
    part.require(scale > 0 and -largest < low <= median <= high < largest, "has an impossible scale or range")
    day_first = None if part.value.get("day_first") is None else part.get("day_first", bool)
    extras = part.get("unit", str), is_date, day_first, part.items("missing_codes", float), part.get("is_yes_no", bool)
    return Quantity(name, centre, scale, median, low, high, *extras, former_name)


def _term(part: _Part, features: tuple[Feature, ...]) -> Term:
    factors = tuple(map(tuple, part.items("factors", list)))
    for factor in factors:
        part.require(list(map(type, factor)) == [int, int] and 0 <= factor[0] < len(features), "names no feature")
        feature = features[factor[0]]
        most = len(feature.levels) - 1 if isinstance(feature, Category) else 6
        part.require(1 <= factor[1] <= most, "has an impossible power or level")
    places = [factor[0] for factor in factors]
    degree = sum(k if isinstance(features[place], Quantity) else 1 for place, k in factors)
    part.require(1 <= degree <= 6 and places == sorted(set(places)), "has impossible factors")
    part.require(part.get("scale", float) > 0, "has an impossible scale")
    return Term(factors, part.get("mean", float), part.get("scale", float))
