"""What a visitor has chosen and written for the report."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class ReportChoices:
    title: str = ""
    name: str = ""
    remarks: str = ""
    ticks: dict[str, bool] = field(default_factory=dict)  # parts that the user put in or left out
    rows_of: str = ""  # the mark of the files whose individual rows were asked for. The wish holds for no others.
