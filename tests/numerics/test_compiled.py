import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dynconn.numerics.compiled.matrices import column_gram, combine_rows, dot_rows, lower_gram
from dynconn.numerics.ica.contrast import fill_tanh, sum_log_cosh

seeds = st.integers(0, 2**32 - 1)


def run_python(code, **environment):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)


def test_a_change_to_a_kernel_renews_the_compiled_code_of_its_callers(tmp_path):
    head = "from dynconn.numerics.compiled import kernel\n"
    (tmp_path / "outer.py").write_text(
        f"{head}from dynconn.inner import inner\n@kernel\ndef outer():\n    return inner()\n"
    )
    code = (
        f"import dynconn; dynconn.__path__.append({str(tmp_path)!r})\n"
        "from dynconn.outer import outer; print(outer())"
    )
    for value in (1, 22):
        (tmp_path / "inner.py").write_text(f"{head}@kernel\ndef inner():\n    return {value}\n")
        assert run_python(code).stdout.strip() == str(value)
    assert list(tmp_path.rglob("outer*.nbi"))


def test_kernels_run_where_no_folder_can_be_written_to():
    code = """
import errno, os, tempfile
import numba

def refuse(*arguments, **options):
    raise OSError(errno.EROFS, "Read-only file system")

os.makedirs = tempfile.TemporaryFile = refuse
from dynconn.numerics.compiled.matrices import dot
import numpy as np
print(dot(np.ones(3), np.ones(3)), dot.stats.cache_path)
"""
    run = run_python(code)
    assert run.stdout.strip() == "3.0 None", run.stderr


@given(seeds, st.integers(1, 9), st.integers(1, 70), st.integers(1, 1100), st.sampled_from("fd"))
def test_products_match_numpy(seed, few, rows, columns, dtype):
    rng = np.random.default_rng(seed)
    wide, weights, others = (
        rng.integers(-9, 9, shape).astype(dtype)
        for shape in ((rows, columns), (few, rows), (few, columns))
    )
    assert np.array_equal(combine_rows(weights, wide), weights @ wide)
    assert np.array_equal(dot_rows(others, wide), others @ wide.T)
    assert np.array_equal(np.tril(lower_gram(wide)), np.tril(wide @ wide.T))
    assert np.array_equal(np.tril(column_gram(wide)[:, :columns]), np.tril(wide.T @ wide))


def test_a_gram_matrix_of_many_rows_matches_numpy():
    wide = np.random.default_rng(0).integers(-9, 9, (505, 300)).astype(float)
    assert np.array_equal(np.tril(lower_gram(wide)), np.tril(wide @ wide.T))


@given(seeds, st.integers(1, 3000), st.sampled_from([0, 1e-3, 1, 30, 1e4]))
def test_the_contrast_matches_numpy(seed, size, scale):
    x, y = scale * np.random.default_rng(seed).laplace(size=(2, size))
    blend = 0.6 * x - 0.8 * y
    expected = np.logaddexp(blend, -blend).mean() - np.log(2)
    assert sum_log_cosh(0.6, x, -0.8, y) / size == pytest.approx(expected, rel=1e-12, abs=1e-12)
    fill_tanh(x, y)
    assert np.abs(y - np.tanh(x)).max() < 1e-12
