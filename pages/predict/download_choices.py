"""The controls that shape the download."""

from ui.session.outputting import RESULT, ChooseLayout, ChooseRows, NameOutput, Offered, SetTop, TickOutput, refused_top
from ui.session.visitor import Visitor
from ui.widgets.bound import fold, page_of
from ui.widgets.controls import control, line, number, row_of, switch, together

LAYOUTS = {"all": "Full table", "predicted": "ID and prediction", "probability": "ID and probability"}
HELP = {
    f"{RESULT}sampled": "A random draw with the row's probability, for simulations. To act on a row, use predicted.",
    f"{RESULT}note": "Says where a value was missing or unusual, and why a row was not scored.",
}
PAGE = 30


def layouts(me: Visitor) -> None:
    output = me.work.output
    row_of("Columns to download", ChooseLayout(), LAYOUTS, None if output.ticks else output.layout)


def show(me: Visitor, offered: list[Offered]) -> None:
    if not fold(me, "Shape the download"):
        return
    output = me.work.output
    with together("download rows"):
        row_of("Rows", ChooseRows("only_top"), {False: "All rows", True: "Top N"}, output.only_top)
        if output.only_top:
            refused = refused_top(me)
            value, problem = (refused.text, "Not used") if refused else (output.top, "")
            number("Number of top rows", SetTop(), value, width=110, low=1, bare=True, problem=problem)
        orders = {False: "In file order", True: "By probability"}
        row_of("Order", ChooseRows("by_probability"), orders, output.by_probability)
    results_first = sorted(offered, key=lambda column: not column.key.startswith(RESULT))
    shown = results_first[page_of(me, "download columns", len(offered), PAGE, linked=False)]
    with together("download columns"):
        for column in shown:
            with line(column.key, "output-column"):
                _column(column)


def _column(column: Offered) -> None:
    switch(column.name, TickOutput(column.key), column.ticked, HELP.get(column.key, ""), look="tick")
    typed = "" if column.new_name == column.name else column.new_name
    control("text", f"New name for {column.name}", NameOutput(column.key), value=typed, placeholder="Rename", bare=True)
