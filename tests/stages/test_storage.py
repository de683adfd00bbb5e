import csv
import gzip
import io
from unittest.mock import patch
from urllib.parse import unquote

import numpy as np
import pandas as pd
from hypothesis import example, given
from hypothesis import strategies as st

from dynconn.core.storage.names import file_stem
from dynconn.core.storage.results import Results
from dynconn.core.storage.series import pack_series, unpack_series
from dynconn.core.storage.tables import write_table

texts = st.text(st.characters(exclude_categories=["C"]), min_size=1).filter(
    lambda text: text != "n/a"
)


@given(st.lists(texts, min_size=1, max_size=5), st.floats(allow_infinity=False))
@example(["=1+1", "+a", "-a", "@a", "'a", '"a', "0051038", "NA", "nan"], 0.1)
def test_tables_come_back_as_written_and_hold_no_formula(names, value):
    results, name = Results(), "thermodynamics/node_energy"
    table = pd.DataFrame({"scan": names, f"={names[0]}": value})
    results.write_table(name, table)
    pd.testing.assert_frame_equal(results.table(name), table, check_dtype=False, check_exact=True)
    text = io.StringIO(results.file(f"{name}.tsv").decode(), newline="")
    header, *rows = csv.reader(text, delimiter="\t")
    assert not any(cell.startswith(tuple("=+-@")) for cell in [*header, *(row[0] for row in rows)])


@given(st.lists(st.tuples(st.text('ab\t\n"é '), st.floats(), st.floats(width=32)), max_size=9))
def test_a_table_holds_the_cells_that_pandas_would_write(rows):
    table = pd.DataFrame(rows, columns=["te\txt", "double", "single"])
    table = table.astype({"te\txt": str, "double": float, "single": np.float32})
    table["te\txt"] = ("a" + table["te\txt"]).where(table["double"] != 0)
    table["category"], table["flag"] = table["te\txt"].astype("category"), table["double"] > 0
    table["single"] += 0  # The sign of a zero in single precision is not kept.
    table["count"] = pd.array([None, 1, -2] * 3, "Int64")[: len(rows)]
    table["mixed"] = np.array([1, True, None, 1.0, "b", 0, False, "", -0.5], object)[: len(rows)]
    file = io.BytesIO()
    with patch("dynconn.core.storage.tables.CELLS_AT_ONCE", 20):
        write_table(file, table, compressed=True)
    found, expected = (
        pd.read_table(io.StringIO(text), dtype=str, keep_default_na=False)
        for text in (
            gzip.decompress(file.getvalue()).decode(),
            table.to_csv(sep="\t", index=False, na_rep="n/a"),
        )
    )
    for each in (found, expected):
        each["double"] = [repr(float(cell.replace("n/a", "nan"))) for cell in each["double"]]
    pd.testing.assert_frame_equal(found, expected)


@given(texts)
@example("../../x")
@example("..")
@example("%41{a}$(b)")
def test_an_identifier_makes_one_harmless_file_name(name):
    stem = file_stem(name)
    assert unquote(stem) == name
    assert not set(stem) & set("/\\{}$`'\"*") and not stem.startswith(".")


def test_batches_come_back_as_written():
    results = Results()
    nested = {"x": np.arange(6).reshape(2, 3).T, "inner": {"names": ["é", "b"], "none": None}}
    results.write_batch("stage", "1of1", [("b/c", nested), ("a", {"x": 1.5, "empty": []})])
    loaded = results.by_scan("stage")
    assert list(loaded) == ["a", "b/c"]
    assert loaded["a"]["x"] == 1.5 and np.array_equal(loaded["b/c"]["x"], nested["x"])
    assert loaded["b/c"]["inner"]["names"].tolist() == ["é", "b"]
    assert loaded["b/c"]["inner"]["none"] is None and loaded["a"]["empty"].shape == (0,)


@given(st.integers(0, 2**32 - 1), st.sampled_from([0, 2, 6, 9, 15]), st.sampled_from([0, 2e4]))
def test_a_stored_series_loses_nothing_and_text_takes_four_bytes_a_value(seed, decimals, baseline):
    rng = np.random.default_rng(seed)
    drawn = baseline * rng.random(5) + 50 * rng.normal(size=(30, 5))
    values = np.array([[float(f"{value:.{decimals}f}") for value in row] for row in drawn])
    values[3], values[:, 4] = np.nan, np.nan
    packed = pack_series(values)
    assert np.array_equal(unpack_series(packed), values, equal_nan=True)
    assert packed["values"].itemsize == (4 if decimals <= 6 else 8)
