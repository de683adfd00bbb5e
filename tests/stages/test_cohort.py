import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dynconn.cohort.check import CohortCheck
from dynconn.cohort.inputs.scan import Scan, Source
from dynconn.cohort.regions import drop_dead
from dynconn.cohort.survey import Survey, survey_series
from dynconn.core.scans.loading import load_scans
from dynconn.core.settings.model import Settings
from dynconn.core.storage.results import Results
from dynconn.errors import InputError
from dynconn.methods.states.stored import read_template, write_template

NAMES, OTHER_NAMES = list("ABCDEFGHIJ"), list("KLMNOPQRST")


def cohort_series(count=12, frames=80):
    return {
        f"s{i:02d}": np.random.default_rng(i).standard_normal((frames, 10)) for i in range(count)
    }


def check(series, names=None, template=None, labels=(), **settings):
    groups = dict(zip(series, ["control", "patient"] * len(series), strict=False))
    scans = [Scan(name, Source(name, 2.0), name, groups[name]) for name in series]
    surveys = {
        name: values
        if isinstance(values, Survey)
        else survey_series(values, (names or {}).get(name))
        for name, values in series.items()
    }
    return CohortCheck(scans, surveys, Settings(**settings), {}, template and template.demands).run(
        labels
    )


def reasons(table):
    return table.set_index(table.columns[0])["reason"].dropna().to_dict()


@given(st.integers(0, 2**32 - 1), st.floats(0, 0.3))
def test_dropping_follows_the_plain_rule(seed, share):
    dead = np.random.default_rng(seed).random((12, 8)) < share
    scans, regions = list(range(12)), list(range(8))
    while (left := dead[np.ix_(scans, regions)]).any():
        if left.mean(axis=1).max() >= left.mean(axis=0).max():
            scans.pop(left.mean(axis=1).argmax())
        else:
            regions.pop(left.mean(axis=0).argmax())
    gone_scans, gone_regions = drop_dead(dead)
    assert (set(range(12)) - set(gone_scans), set(range(8)) - set(gone_regions)) == (
        set(scans),
        set(regions),
    )


def test_dead_regions_and_bad_scans_go_with_reasons():
    series = cohort_series(16)
    for name in ("s00", "s01", "s02"):
        series[name][:, 9] = np.nan
    series["s03"][:, :3] = 7.0
    series["s04"] = series["s04"][:30]
    series["s05"] = Survey("x.tsv stops in mid-row")
    series["s06"] = series["s06"][:, :8]
    cohort = check(series)
    assert reasons(cohort.regions) == {"10": "constant or all missing in 3 of 13 scans"}
    found = reasons(cohort.scans)
    assert found.pop("s04").startswith("too short: its 30 frames give 8 usable windows")
    assert found == {
        "s03": "3 of 10 regions constant or all missing: 1, 2, 3",
        "s05": "x.tsv stops in mid-row",
        "s06": "it has 8 regions where the cohort has 10",
    }


def test_losing_over_a_quarter_stops_unless_allowed():
    series = cohort_series() | {f"s0{i}": Survey("unreadable") for i in range(4)}
    with pytest.raises(InputError, match="4 of 12 scans would be excluded"):
        check(series)
    assert len(check(series, cohort={"max_excluded_share": 0.5}).roster) == 8
    series = cohort_series()
    for values in series.values():
        values[:, :3] = 0
    with pytest.raises(InputError, match="3 of 10 regions would be excluded"):
        check(series)


def test_a_window_longer_than_the_scans_names_its_setting():
    with pytest.raises(InputError, match=r"states\.window_seconds"):
        check(cohort_series(), states={"window_seconds": 400})


def test_gaps_in_a_dropped_region_cost_no_frames():
    series = cohort_series()
    series["s00"][10:70, 4] = np.nan
    for name in ("s01", "s02"):
        series[name][:, 4] = 0
    cohort = check(series)
    assert reasons(cohort.scans) == {}
    assert cohort.scans["missing_frames"].sum() == 0


def test_regions_in_another_order_or_case_are_aligned_by_name():
    series = cohort_series()
    expected = series["s03"].copy()
    names = dict.fromkeys(series, NAMES) | {"s03": [name.lower() for name in NAMES[::-1]]}
    series["s03"] = expected[:, ::-1]
    selection = check(series, names).selection
    results = Results()
    results.write_batch(
        "series", "1of1", [("s03", {"values": series["s03"], "names": names["s03"]})]
    )
    (scan,) = load_scans(results, selection, "states")
    assert np.array_equal(scan.values, expected)


def test_a_region_that_a_file_leaves_out_is_dead_there():
    series = cohort_series()
    names = dict.fromkeys(series, NAMES)
    for name in list(series)[:8]:
        series[name], names[name] = series[name][:, 1:], NAMES[1:]
    assert list(reasons(check(series, names).regions)) == ["A"]


def test_scans_are_cut_when_length_gives_the_group_away():
    series = cohort_series(frames=120)
    for shortfall, name in enumerate(list(series)[1::2]):
        series[name] = series[name][: 80 + shortfall]
    cohort = check(series)
    assert cohort.metadata["common_length"]["frames"] == 80
    assert set(cohort.roster["windows_thermodynamics"]) == {76}
    assert {scan["frames"]["states"] for scan in cohort.selection.scans.values()} == {80}
    series["s00"], series["s01"] = series["s01"], series["s00"]
    assert check(series).metadata["common_length"] is None


def test_max_windows_cuts_only_the_states():
    series = cohort_series()
    series["s00"][:5] = np.nan
    for scan in check(series, states={"max_windows": 20}).selection.scans.values():
        assert (scan["frames"]["states"], scan["frames"]["thermodynamics"]) == (42, 80)


def test_unequal_censoring_lends_gaps_and_cuts_nothing():
    series = cohort_series(frames=120)
    for number, name in enumerate(list(series)[1::2]):
        series[name][10 * number : 10 * number + 30] = np.nan
    cohort = check(series)
    assert cohort.metadata["common_length"] is None
    assert cohort.metadata["borrowed_gaps"] == {"scans": 6, "frames": 180}
    counts = cohort.scans[["missing_frames", "borrowed_frames"]].to_numpy().tolist()
    assert counts == [[0, 30], [30, 0]] * 6
    assert set(cohort.roster["missing_share"]) == {0.25}
    assert cohort.roster.groupby("group")["windows_states"].sum().nunique() == 1
    results = Results()
    results.write_batch("series", "1of1", [(n, {"values": v}) for n, v in series.items()])
    loaded = load_scans(results, cohort.selection, "states")
    assert [np.isnan(scan.values[:, 0]).sum() for scan in loaded] == [30] * 12
    assert not np.isnan(series["s00"]).any()


def test_a_censored_scan_that_the_cut_leaves_too_short_is_excluded():
    series = cohort_series(frames=160)
    series["s00"][10:70] = np.nan
    series |= {name: series[name][:80] for name in list(series)[1::2]}
    assert reasons(check(series).scans)["s00"].startswith("once cut, too short")


def test_unwanted_regions_cost_no_scan_and_do_not_count_as_lost():
    series = cohort_series()
    series["s00"][:, :2] = 0
    series["s01"][10:70, 2] = np.nan
    for name in ("s02", "s03", "s04"):
        series[name][:, 9] = 0
    cohort = check(series, regions={"drop": ["1-3"]}, analyses=["thermodynamics"])
    assert reasons(cohort.scans) == {}
    assert cohort.scans["missing_frames"].sum() == 0
    assert cohort.selection.kept == [3, 4, 5, 6, 7, 8]
    assert reasons(cohort.regions) == dict.fromkeys("123", "in `regions.drop`") | {
        "10": "constant or all missing in 3 of 12 scans"
    }


@pytest.fixture
def template(tmp_path):
    """Fitted on a cohort that had lost its last region."""
    series = cohort_series()
    for values in series.values():
        values[:, 9] = 0
    selection = check(series, dict.fromkeys(series, NAMES)).selection
    metadata = {"epsilon": 0.02, "theta": 0.07, "window_seconds": 45, "quality": {}}
    write_template(results := Results(), np.eye(3, 36), selection, **metadata)
    for name in ("template.npy", "template.json"):
        (tmp_path / name).write_bytes(results.files[f"states/{name}"])
    return read_template(tmp_path / "template.npy")


def test_a_frozen_template_decides_the_regions(template):
    series = cohort_series()
    for name in ("s00", "s01", "s02"):
        series[name][:, 5] = 0
    cohort = check(series, dict.fromkeys(series, NAMES[::-1]), template)
    assert cohort.selection.regions == NAMES[:9]
    assert list(reasons(cohort.scans)) == ["s00", "s01", "s02"]


def test_a_frozen_template_refuses_another_atlas_or_window(template):
    series = cohort_series()
    with pytest.raises(InputError, match="fitted on another atlas"):
        check(series, dict.fromkeys(series, OTHER_NAMES), template)
    with pytest.raises(InputError, match="needs the region B"):
        check(series, dict.fromkeys(series, NAMES), template, regions={"drop": ["B"]})
    with pytest.raises(InputError, match="windows of 45 s"):
        template.require_window(30, None)


def test_a_bare_template_needs_the_right_width(tmp_path):
    np.save(tmp_path / "right.npy", np.eye(3, 45))
    np.save(tmp_path / "wrong.npy", np.eye(3, 36))
    assert len(check(cohort_series(), template=read_template(tmp_path / "right.npy")).roster) == 12
    with pytest.raises(InputError, match="has 36 edges"):
        check(cohort_series(), template=read_template(tmp_path / "wrong.npy"))


def test_a_pickle_is_never_loaded_as_a_template(tmp_path):
    np.save(tmp_path / "objects.npy", np.array([[{}, {}]] * 2), allow_pickle=True)
    with pytest.raises(InputError, match=r"not an \.npy array of numbers"):
        read_template(tmp_path / "objects.npy")


def test_a_template_of_format_1_opens(tmp_path):
    np.save(tmp_path / "template.npy", np.eye(2, 3))
    sidecar = (
        '{"format_version": %d, "regions": ["A", "B", "D"], "kept": [0, 1, 3], "epsilon": 0.02,'
        '"columns": ["1", "2", "3", "4"], "theta": 0.07, "window_seconds": 45, "quality": {}}'
    )
    (tmp_path / "template.json").write_text(sidecar % 1)
    assert read_template(tmp_path / "template.npy").sidecar.theta == 0.07
    (tmp_path / "template.json").write_text(sidecar % 99)
    with pytest.raises(InputError, match="later dynconn"):
        read_template(tmp_path / "template.npy")


@pytest.mark.parametrize(
    ("frames", "regions", "message"),
    [(100, 1500, "limited to 1,200"), (20_000, 10, r"states\.max_windows"), (9000, 500, "8,016")],
)
def test_what_would_exhaust_memory_is_refused(frames, regions, message):
    scans = dict.fromkeys("ab", Survey(frames=frames, width=regions))
    with pytest.raises(InputError, match=message):
        check(scans)
    assert len(check(scans, analyses=["thermodynamics"]).roster) == 2


def test_too_few_regions_for_the_states_stop_the_check():
    with pytest.raises(InputError, match="6 regions have too few edges for 15 states"):
        check({name: values[:, :6] for name, values in cohort_series().items()})
