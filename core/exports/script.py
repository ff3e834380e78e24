"""A standalone scoring script: the model as data, the cell readers, and the code that joins them."""

from pathlib import Path
from pprint import pformat

from ..models.model import Model
from ..models.model_file import model_document
from ..tables import spelling
from ..tables.sheet import FORMULA, SIGNED_NUMBER

HEAD = '''"""Score a CSV with a logistic regression model saved by Logit Lab. It needs only Python 3.11.

    python3 score.py new_rows.csv predictions.csv

The file must be UTF-8, with the column names in its first row.
"""
'''


def standalone_script(model: Model) -> str:
    document = model_document(model)
    data = {key: document[key] for key in ("features", "terms", "weights", "threshold")}
    data["labels"] = model.outcome.labels
    # Names and labels appear only inside Python's own literals, so none of them can become code.
    values = {"MODEL": data, "FORMULA": FORMULA, "SIGNED_NUMBER": SIGNED_NUMBER}
    constants = "\n".join(f"{name} = {pformat(value, sort_dicts=False, width=100)}" for name, value in values.items())
    readers = Path(spelling.__file__).read_text("utf-8").split('"""', 2)[2]
    body = Path(__file__).with_name("script_body.py").read_text("utf-8").split("# The script starts here.\n")[1]
    return f"{HEAD}\nimport csv\nimport sys\nfrom typing import Any\n{readers.lstrip()}\n\n{constants}\n\n\n{body}"
