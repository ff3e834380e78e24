"""Parquet files and DataFrames, whose columns already have types, to a grid."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from ...errors import InputError
from ...limits import MAX_UNPACKED_BYTES, check_bytes, check_shape
from ..shape.grid import Form, Grid
from ..values.cells import Cells, holds_numbers
from ..values.spelling import tidy
from ..workbooks.values import text_of


def read_parquet(data: bytes) -> Grid:
    try:
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
        about = file.metadata
        check_shape(about.num_rows, about.num_columns)
        unpacked = sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups))
        check_bytes(unpacked, MAX_UNPACKED_BYTES, "Unpacked, the file")
        # Repeated text is stored once, so measure it before it is spelled out for every row.
        table = pyarrow.parquet.ParquetFile(pa.BufferReader(data), read_dictionary=range(about.num_columns)).read()
        table.validate(full=True)
        coded = (chunk for column in table.columns for chunk in column.chunks if pa.types.is_dictionary(chunk.type))
        sizes = (pc.sum(pc.binary_length(chunk.dictionary).take(chunk.indices)).as_py() or 0 for chunk in coded)
        check_bytes(sum(sizes), MAX_UNPACKED_BYTES, "Unpacked, the file")
        kept = [at for at, name in enumerate(table.column_names) if not name.startswith("__index_level_")]
        header, columns = [tidy(table.column_names[at]) for at in kept], [table.column(at) for at in kept]
        return Grid(header, [as_cells(column) for column in columns], Form("Parquet"))
    except InputError:
        raise
    except pa.ArrowException, OSError, ValueError, OverflowError:
        raise InputError("The Parquet file is cut off or damaged. Save or download it again.") from None


def read_frame(frame: pd.DataFrame) -> Grid:
    check_shape(*frame.shape)
    header, columns, categorical = [], [], set()
    for name, series in frame.items():
        header.append(tidy(str(name)))
        if isinstance(series.dtype, pd.CategoricalDtype):
            categorical.add(header[-1])
        try:
            array = pa.array(series, from_pandas=True)
        except pa.ArrowException, OverflowError:  # a mixture of types
            array = pa.array(series.astype("str"), from_pandas=True)
        columns.append(as_cells(array))
    return Grid(header, columns, Form("DataFrame"), categorical=frozenset(categorical))


def as_cells(array: Cells) -> Cells:
    array = array if isinstance(array, pa.ChunkedArray) else pa.chunked_array([array])
    if pa.types.is_dictionary(array.type):
        array = array.cast(array.type.value_type)
    if pa.types.is_decimal(array.type) or pa.types.is_float16(array.type):
        array = array.cast(pa.float64())
    if holds_numbers(array):
        return array
    if pa.types.is_boolean(array.type):
        return pc.if_else(array, "True", "False")
    if pa.types.is_duration(array.type):  # as 2:30:00, so that it means what it does in a workbook
        spans = array.cast(pa.duration("us"), safe=False).to_pylist()
        return pa.chunked_array([[None if span is None else text_of(span, ".") for span in spans]], pa.string())
    try:
        return array.cast(pa.string())
    except pa.ArrowException:  # lists, records and raw bytes
        return pa.chunked_array([[None if v is None else str(v) for v in array.to_pylist()]], pa.string())
