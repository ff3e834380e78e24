"""Whatever comes in, the answer is a result or an InputError."""

import contextlib
import gzip
import io
import json
import zipfile

import numpy as np
import pandas as pd
from helpers import CASES, ROOT, case
from hypothesis import given, settings
from hypothesis import strategies as st

from core import InputError, fit, load_model, read_table, train
from core.prepare.targets import suggest_target

PIECES = [
    *",;\t|\n\r\" '\\.-%$()=",
    "\r\n",
    "\n",
    ",",
    ",",
    "1",
    "0",
    "23",
    "1e400",
    "1e99",
    "nan",
    "NA",
    "yes",
    "no",
    "é",
    "\0",
    "²",
    "٣",
    "2024-01-31",
    "1/2/03",
    " 10:61",
    "Total",
    "sep=",
    "\ufeff",
]
FILES = [path.read_bytes() for path in sorted(CASES.glob("*.csv"))]
for save in (pd.DataFrame.to_parquet, pd.DataFrame.to_excel):
    stream = io.BytesIO()
    save(pd.read_csv(CASES / "clean.csv"), stream)
    FILES.append(stream.getvalue())
stream = io.BytesIO()
with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
    archive.writestr(zipfile.ZipInfo("table.csv"), FILES[0])
FILES += [stream.getvalue(), gzip.compress(FILES[0], mtime=0)]
FILES.append(b"@relation r\n@attribute x real\n@attribute y {a,b}\n@data\n1,a\n2,b\n3,a\n{0 4,1 b}\n")


def survives(data):
    with contextlib.suppress(InputError):
        table = read_table(data)
        assert table.frame.shape == (len(table), len(table.names))
        options = suggest_target(table)
        assert np.isfinite(train(table, epochs=3, **options).history).all(axis=None)
        scored = load_model(fit(table, **options).to_json()).predict(table)
        assert len(scored.frame) == len(table) + len(table.left_out.places)
        assert scored.to_csv()


@settings(max_examples=400)
@given(
    st.one_of(
        st.binary(max_size=100), st.lists(st.sampled_from(PIECES), max_size=50).map(lambda p: "".join(p).encode())
    )
)
def test_any_bytes(data):
    survives(data)


@settings(max_examples=200)
@given(
    st.lists(
        st.lists(st.lists(st.sampled_from(PIECES[19:]), max_size=2).map("".join), min_size=3, max_size=3), max_size=12
    )
)
def test_any_cells(rows):
    survives(pd.DataFrame(rows, columns=["a", "b", "y"]).to_csv(index=False).encode())


@settings(max_examples=300)
@given(st.sampled_from(FILES), st.floats(0, 1), st.integers(0, 30), st.sampled_from(PIECES))
def test_any_damage_to_a_real_file(data, where, length, piece):
    at = int(where * len(data))
    survives(data[:at] + piece.encode() + data[at + length :])


SCALARS = st.one_of(st.none(), st.booleans(), st.integers(-2, 8), st.just(10**400), st.floats(), st.text(max_size=3))


@settings(max_examples=500)
@given(st.randoms(use_true_random=False), st.one_of(SCALARS, st.lists(SCALARS, max_size=2), st.just({})))
def test_any_damage_to_a_model_file(random, value):
    holder = document = json.loads((ROOT / "tests" / "stored" / "model_v1.json").read_text())
    key = random.choice([*holder, *["features", "terms"] * 6])
    while isinstance(holder[key], dict | list) and holder[key] and random.random() < 0.9:
        holder = holder[key]
        key = random.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
    holder[key] = value
    with contextlib.suppress(InputError):
        model = load_model(json.dumps(document))
        assert len(model.predict(case("new_rows")).frame) == 4
        assert len(model.coefficients) == len(model.weights)


@given(st.binary(max_size=40))
def test_any_bytes_as_a_model(data):
    with contextlib.suppress(InputError):
        load_model(data)
        raise AssertionError("forty bytes cannot be a model")
