"""The saved model: versioned JSON, checked field by field. The format is in docs/model-format.md."""

import json
import math
import os
from dataclasses import asdict
from itertools import pairwise
from pathlib import Path
from typing import Any, get_args

import numpy as np

from ..errors import InputError
from ..limits import MAX_CELLS, MAX_MODEL_BYTES, MAX_TERMS, check_bytes
from ..prepare.features import POOLED, Category, Feature, Quantity
from ..prepare.outcome import Counting, Outcome
from ..prepare.recipe import Recipe, Term, has_powers
from ..prepare.shapes import SHAPES, STRAIGHT, Shape
from ..settings import RULES
from ..tables.values.spelling import label_key
from ..types import Floats
from .fitted import Fitted, Method
from .notes import Caution
from .training_summary import WIDEST_SHARE, FeatureSummary, TrainingSummary

FORMAT, VERSION = "logitlab-model", 4
Source = str | bytes | os.PathLike[str]


def save_model(model: Fitted) -> str:
    return json.dumps(model_document(model), indent=1, allow_nan=False)


def model_document(model: Fitted) -> dict[str, Any]:
    profile = model.profile
    return {
        "format": FORMAT,
        "version": VERSION,
        "method": model.method,
        "penalty": model.penalty,
        "strength": model.strength,
        "outcome": asdict(model.outcome),
        **scoring_document(model),
        "seed": model.seed,
        "row_count": model.row_count,
        "deviance": model.deviance,
        "null_deviance": model.null_deviance,
        "notes": list(model.notes),
        "covariance": None if model.covariance is None else model.covariance.tolist(),
        "profile": None if profile is None else [[None if v != v else v for v in row] for row in profile.tolist()],
        "training": asdict(model.training_summary) if model.has_summary else None,
    }


def scoring_document(model: Fitted) -> dict[str, Any]:
    """The part that a prediction needs."""
    return {
        "features": list(map(_feature_document, model.recipe.features)),
        "terms": [asdict(term) for term in model.recipe.terms],
        "weights": model.weights.tolist(),
        "threshold": model.threshold,
    }


def _feature_document(feature: Feature) -> dict[str, Any]:
    if isinstance(feature, Category):
        return {"type": "category", **asdict(feature)}
    return {"type": "quantity", **asdict(feature), "shape": {"name": feature.shape.name, **asdict(feature.shape)}}


def read_model(source: Source) -> Fitted:
    if isinstance(source, os.PathLike) or (isinstance(source, str) and source.endswith(".json")):
        if not os.path.isfile(source):
            raise InputError(f"There is no file at {str(source)[:200]!r}.")
        check_bytes(os.path.getsize(source), MAX_MODEL_BYTES, "The model file")
        source = Path(source).read_bytes()
    check_bytes(len(source), MAX_MODEL_BYTES, "The model file")
    try:
        document = json.loads(source)
    except ValueError, RecursionError:
        raise InputError("This is not a model file: it is not JSON, or it is cut off. Save the model again.") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError("This JSON file is not a Logit Lab model. Choose a file saved from the Predict page.")
    top = _Part(document, "model")
    if top.get("version", int) not in range(1, VERSION + 1):
        raise InputError(
            f"This model file is version {document['version']}, and this Logit Lab reads up to version {VERSION}. "
            "Update Logit Lab."
        )
    for migrated in (_from_version_1, _from_version_2, _from_version_3)[document["version"] - 1 :]:
        top = migrated(top)
    return _model(top)


def _from_version_1(top: _Part) -> _Part:
    """Its day_first of false also stood for dates that showed no order, so it settles nothing."""
    outcome = top.get("outcome", dict) | {"counting": asdict(Counting()), "former_name": ""}
    added: dict[str, Any] = {"former_name": "", "codes": []}
    features = [
        part.value | {"day_first": part.value.get("day_first") or None, "is_yes_no": False} | added
        for part in top.parts("features")
    ]
    return _Part(top.value | {"outcome": outcome, "features": features}, top.where)


def _from_version_2(top: _Part) -> _Part:
    added = {"shape": {"name": STRAIGHT.name, "knots": [], "reference": 0}, "merged": []}
    features = [part.value | added for part in top.parts("features")]
    outcome = top.get("outcome", dict) | {"former_counting_name": ""}
    return _Part(top.value | {"outcome": outcome, "features": features, "penalty": "none", "strength": 0}, top.where)


def _from_version_3(top: _Part) -> _Part:
    return _Part(top.value | {"training": None}, top.where)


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

    def share(self, key: str, optional: bool = False) -> Any:
        if optional and self.value.get(key) is None:
            return None
        self.require(0 <= self.get(key, float) <= 1, f"has a “{key}” that is not between 0 and 1")
        return self.get(key, float)

    def items(self, key: str, kind: type) -> tuple[Any, ...]:
        return tuple(self._checked(item, kind, key) for item in self.get(key, list))

    def parts(self, key: str) -> list[_Part]:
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
    top.require(0 < top.get("row_count", int) <= MAX_CELLS, "has an impossible “row_count”")
    has_summary = top.value.get("training") is not None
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
        penalty=RULES["penalty"].checked(top.get("penalty", str)),
        strength=top.get("strength", float),
        saved_summary=_summary(_Part(top.get("training", dict), "training"), recipe) if has_summary else None,
    )


def _summary(part: _Part, recipe: Recipe) -> TrainingSummary:
    means, cases, parts = part.items("term_means", float), part.get("cases", int), part.parts("features")
    part.require(len(means) == len(recipe.terms), "does not have one mean for each term")
    part.require(len(parts) == len(recipe.features), "does not have one summary for each feature")
    part.require(0 < cases <= MAX_CELLS, "has an impossible number of cases")
    features = tuple(_feature_summary(one, recipe, place) for place, one in enumerate(parts))
    return TrainingSummary(means, cases, part.share("mean_probability", optional=True), features)


def _feature_summary(part: _Part, recipe: Recipe, place: int) -> FeatureSummary:
    feature, part = recipe.features[place], _Part(part.value, f"training.{part.where}")
    edges, bins, partners = part.items("edges", float), part.items("bins", float), part.items("offset_by", int)
    if isinstance(feature, Category):
        part.require(not edges and len(bins) == len(feature.levels), "does not have one bin for each level")
    else:
        largest = _largest(feature.is_date)
        part.require(all(a < b for a, b in pairwise([-largest, *edges, largest])), "has impossible edges")
        part.require(len(bins) == len(edges) + 1, "has mismatched edges and bins")
        part.require(edges == (1,) or not feature.is_yes_no, "has impossible edges")
    part.require(min(bins) >= 0 and sum(bins) < 1.01, "has impossible bins")
    part.require(all(0 <= other < len(recipe.features) and other != place for other in partners), "names no feature")
    push, spread = part.get("push", float), part.get("spread", float)
    part.require(abs(push) <= WIDEST_SHARE and 0 <= spread <= WIDEST_SHARE, "has an impossible push or spread")
    return FeatureSummary(part.share("gaps"), part.share("outside"), edges, bins, push, spread, partners)


def _largest(is_date: bool) -> float:
    return 3e6 if is_date else 1e101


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
    former_names = part.get("former_name", str), part.get("former_counting_name", str)
    return Outcome(part.get("column", str), positive, negative, cut, part.get("coded", bool), counting, *former_names)


def _feature(part: _Part) -> Feature:
    part.require(part.get("type", str) in ("category", "quantity"), "has an unknown type")
    read = _category if part.get("type", str) == "category" else _quantity
    return read(part, part.get("name", str), part.get("former_name", str))


def _category(part: _Part, name: str, former_name: str) -> Category:
    levels, shares, pooled = part.items("levels", str), part.items("shares", float), part.items("pooled", str)
    part.require(len(set(map(label_key, levels))) == len(levels) == len(shares) > 1, "has mismatched levels")
    part.require(min(shares) >= 0 and abs(sum(shares) - 1) < 1e-6, "has shares that do not add up to 1")
    part.require(not pooled or POOLED in levels, "has pooled labels but no level for them")
    merged = tuple(map(tuple, part.items("merged", list)))
    are_pairs = all(list(map(type, pair)) == [str, str] and pair[1] in levels for pair in merged)
    part.require(are_pairs, "has a merged label but no level for it")
    coded, codes = part.get("coded", bool), part.items("codes", float)
    return Category(name, levels, shares, pooled, coded, former_name, codes, merged)


def _quantity(part: _Part, name: str, former_name: str) -> Quantity:
    centre, scale, median, low, high = (part.get(key, float) for key in ("centre", "scale", "median", "low", "high"))
    is_date, largest = part.get("is_date", bool), _largest(part.get("is_date", bool))
    part.require(scale > 0 and -largest < low <= median <= high < largest, "has an impossible scale or range")
    day_first = None if part.value.get("day_first") is None else part.get("day_first", bool)
    extras = part.get("unit", str), is_date, day_first, part.items("missing_codes", float), part.get("is_yes_no", bool)
    shape = _shape(_Part(part.get("shape", dict), f"{part.where}.shape"))
    is_as_typed = (centre, scale) == (0, 1) and shape.takes(np.array([low])).all()
    fits = shape.is_polynomial or (is_as_typed and all(low <= knot <= high for knot in shape.knots))
    part.require(fits, "has a scale or range that its shape cannot have")
    return Quantity(name, centre, scale, median, low, high, *extras, former_name, shape)


def _shape(part: _Part) -> Shape:
    part.require(part.get("name", str) in SHAPES, "is an unknown shape")
    shape = SHAPES[part.get("name", str)](part.items("knots", float), part.get("reference", int))
    part.require(shape.is_sound, "has impossible knots")
    return shape


def _term(part: _Part, features: tuple[Feature, ...]) -> Term:
    factors = tuple(map(tuple, part.items("factors", list)))
    for factor in factors:
        part.require(list(map(type, factor)) == [int, int] and 0 <= factor[0] < len(features), "names no feature")
        most = 6 if has_powers(features[factor[0]]) else features[factor[0]].width
        part.require(1 <= factor[1] <= most, "has an impossible power or level")
    places = [factor[0] for factor in factors]
    degree = sum(k if has_powers(features[place]) else 1 for place, k in factors)
    part.require(1 <= degree <= 6 and places == sorted(set(places)), "has impossible factors")
    part.require(part.get("scale", float) > 0, "has an impossible scale")
    return Term(factors, part.get("mean", float), part.get("scale", float))
