"""The model as a workbook whose formulas recalculate when an input or a weight is changed."""

import io
from typing import Any

import numpy as np
import xlsxwriter
from xlsxwriter.utility import xl_col_to_name as letter

from ..models.fitted import Fitted
from ..models.scoring import Scored
from ..prepare.features import Category, Quantity
from ..tables.columns.guided import SPREADSHEET_EPOCH
from ..tables.values.dates import date_text
from ..tables.values.spelling import label_key
from ..tables.writing.xlsx import date_format_for, write_text

MOST_ROWS, MOST_FORMULAS = 2_000, 60_000


def workbook_rows(scored: Scored) -> int:
    recipe = scored.model.recipe
    return min(len(scored.table), MOST_ROWS, MOST_FORMULAS // (len(recipe.terms) + len(recipe.features) + 3))


def live_workbook(scored: Scored) -> bytes:
    """Names and labels are only ever written as text cells. Formulas refer to them by address."""
    output = io.BytesIO()
    with xlsxwriter.Workbook(
        output,
        {
            "in_memory": True,
            "strings_to_formulas": False,
            "strings_to_urls": False,
            "nan_inf_to_errors": True,
        },
    ) as book:
        sheets = [book.add_worksheet(name) for name in ("Predictions", "Model", "Features", "Levels")]
        for sheet in sheets:
            sheet.add_write_handler(str, write_text)  # "{=…}" too
            sheet.set_row(0, None, book.add_format({"bold": True}))
            sheet.set_column(0, 60, 18)
            sheet.freeze_panes(1, 0)
        _write_model(scored, *sheets[1:3])
        _write_rows(scored, sheets[0], _write_levels(scored.model, sheets[3]), book)
    return output.getvalue()


def _write_model(scored: Scored, terms: Any, features: Any) -> None:
    model = scored.model
    terms.write_row(0, 0, ["term", *model.recipe.names])
    terms.write_row(1, 0, ["weight", *model.weights.tolist()])
    terms.write_row(2, 0, ["mean", 0, *(term.mean for term in model.recipe.terms)])
    terms.write_row(3, 0, ["scale", 1, *(term.scale for term in model.recipe.terms)])
    terms.write_row(5, 0, ["threshold", scored.threshold])
    terms.write_row(6, 0, ["negative class", model.outcome.labels[0]])
    terms.write_row(7, 0, ["positive class", model.outcome.labels[1]])
    features.write_row(0, 0, ["feature", "centre", "scale", "median, used where a value is missing", ""])
    for row, feature in enumerate(model.recipe.features, start=1):
        if isinstance(feature, Category):
            features.write_row(row, 0, [feature.name])
        else:
            shift = SPREADSHEET_EPOCH * feature.is_date
            note = date_text(feature.median) if feature.is_date else ""
            features.write_row(
                row, 0, [feature.name, feature.centre + shift, feature.scale, feature.median + shift, note]
            )


def _write_levels(model: Fitted, sheet: Any) -> dict[int, tuple[int, int]]:
    """Returns each category's first and last row."""
    sheet.write_row(0, 0, ["feature", "label", "level number", "share, used where a level is unknown"])
    spans, row = {}, 1
    for place, feature in enumerate(model.recipe.features):
        if isinstance(feature, Category):
            labels = _every_label(feature)
            for at, label in enumerate(labels):
                number = feature.level_of[label_key(label)] + 1
                sheet.write_row(row + at, 0, [feature.name, label, number, *feature.shares[at : at + 1]])
            spans[place] = row + 1, row + len(labels)
            row += len(labels)
    return spans


def _every_label(feature: Category) -> list[str]:
    return list(dict.fromkeys(feature.levels + feature.own_labels))


def _write_rows(scored: Scored, sheet: Any, spans: dict[int, tuple[int, int]], book: Any) -> None:
    model, recipe, count = scored.model, scored.model.recipe, workbook_rows(scored)
    features, inputs = recipe.features, recipe.read(scored.table, slice(count))
    X = recipe.matrix(inputs, count)
    results, helpers, terms = len(features), len(features) + 3, 2 * len(features) + 3
    helper_names = [f"{f.name}: {'level number' if isinstance(f, Category) else 'scaled'}" for f in features]
    sheet.write_row(
        0,
        0,
        [*(f.name for f in features), "probability", "predicted", "log-odds", *helper_names, *recipe.names],
    )

    # Each case is on the row that it has in the download, so a row that is no case stays empty.
    rows = (scored.table.left_out.case_places(len(scored.table))[:count] + 1).tolist()

    def typed_in(place: int, values: list[Any], style: Any = None) -> None:
        for row, value in zip(rows, values, strict=True):
            sheet.write(row, place, value, style)

    notes = scored.notes[:count].to_pylist()
    for case in np.flatnonzero(np.isnan(scored.z[:count])).tolist():
        sheet.write(rows[case], results, notes[case])

    def column(place: int, formula: str, values: Any) -> None:
        for case in np.flatnonzero(~np.isnan(scored.z[:count])).tolist():
            sheet.write_formula(rows[case], place, formula.replace("#", str(rows[case] + 1)), None, values[case])

    for place, (feature, values) in enumerate(zip(features, inputs, strict=True)):
        cell = f"{letter(place)}#"
        if isinstance(feature, Category):
            labels = feature.labels(scored.table[feature.name])
            known = {label_key(label): label for label in _every_label(feature)}
            texts = [*(known.get(label_key(name), name) for name in labels.names), None]
            typed_in(place, [texts[code] for code in labels.codes[:count]])
            names, numbers = (f"Levels!${c}${spans[place][0]}:${c}${spans[place][1]}" for c in "BC")
            # EXACT, because MATCH would take * and ? in a label as wildcards.
            lookup = f"=SUMPRODUCT(EXACT(LOWER({names}),LOWER(TRIM({cell})))*{numbers})"
            column(helpers + place, lookup, np.maximum(values + 1, 0).tolist())
        else:
            shown = [None if v != v else v + SPREADSHEET_EPOCH * feature.is_date for v in values.tolist()]
            style = book.add_format({"num_format": date_format_for(values)}) if feature.is_date else None
            typed_in(place, shown, style)
            centre, scale, median = (f"Features!${c}${place + 2}" for c in "BCD")
            column(
                helpers + place,
                f"=(IF(ISNUMBER({cell}),{cell},{median})-{centre})/{scale}",
                feature.scaled(values).tolist(),
            )

    def factor(place: int, k: int) -> str:
        cell = f"{letter(helpers + place)}#"
        if isinstance(feature := features[place], Quantity):
            return f"({feature.shape.formula(k).replace('x', cell)})"
        return f"IF({cell}=0,Levels!$D${spans[place][0] + k},IF({cell}={k + 1},1,0))"

    column(terms, "=1", [1] * count)
    for at, term in enumerate(recipe.terms, start=1):
        product, own = "*".join(factor(*pair) for pair in term.factors), letter(at + 1)
        column(terms + at, f"=({product}-Model!${own}$3)/Model!${own}$4", X[:, at].tolist())
    z, size = f"{letter(results + 2)}#", len(recipe.terms)
    column(
        results + 2,
        f"=SUMPRODUCT({letter(terms)}#:{letter(terms + size)}#,Model!$B$2:${letter(size + 1)}$2)",
        scored.z[:count].tolist(),
    )
    column(results, f"=1/(1+EXP(MIN(-{z},700)))", scored.probability[:count].tolist())
    predicted = [model.outcome.labels[flag] for flag in scored.predicted[:count].tolist()]
    column(results + 1, f"=IF({letter(results)}#>=Model!$B$6,Model!$B$8,Model!$B$7)", predicted)
