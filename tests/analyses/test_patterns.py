"""Patterns, subnetworks and features in a whole study, on planted truth."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import dynconn
from dynconn.analyses.patterns import blocks, report
from dynconn.analyses.patterns import edges as edge_steps
from dynconn.figures.style import description_of

NAMES = [f"{number:04d}" for number in range(40)]
REGIONS = [f"r{number}" for number in range(12)]
IS_PATIENT = np.arange(40) % 2 == 1


@pytest.fixture(scope="module")
def cohort(tmp_path_factory):
    """The patients' first four regions, which are the domain A, share a signal."""
    rng, labels = np.random.default_rng(0), tmp_path_factory.mktemp("labels") / "labels.tsv"
    values = rng.normal(size=(40, 80, 12))
    values[IS_PATIENT, :, :4] += 0.6 * rng.normal(size=(20, 80, 1))
    table = pd.DataFrame({"region": REGIONS, "domain": np.repeat(list("ABC"), 4)})
    table.to_csv(labels, sep="\t", index=False)
    groups, ages = np.where(IS_PATIENT, "patient", "control"), rng.uniform(20, 60, 40)
    scans = pd.DataFrame({"scan": NAMES, "tr": 2, "group": groups, "age": ages})

    def analyse(columns=(), **settings):
        settings = {"analyses": ["static"], "images": {"labels": labels}} | settings
        return dynconn.analyse(
            dict(zip(NAMES, values, strict=True)), scans.assign(**dict(columns)), **settings
        )

    return analyse, values, scans


def test_a_planted_network_is_found_located_and_named(cohort):
    analyse, values, _ = cohort
    study = analyse(analyses=["static", "thermodynamics"], scans_per_job=7)
    patterns = study.table("statistics/patterns").set_index("method")
    assert patterns.loc["static", "q"] < 0.05
    assert patterns.loc["static", "where"].startswith("A × A")
    assert (patterns["q"] >= np.minimum(4 * patterns["p"], 1)).all()
    strongest = study.table("patterns/regions").nlargest(4, "mean_z2")
    assert set(strongest["region"]) == set(REGIONS[:4])

    (found,) = study.table("statistics/subnetworks").query("p < 0.05").itertuples()
    edges = study.table("statistics/surviving_edges").query("subnetwork == @found.subnetwork")
    assert len(edges) == found.edges and len(edges.query("domain_1 == domain_2 == 'A'")) == 6
    assert len(description_of(study.figure("subnetworks")).table) == found.edges
    assert set(description_of(study.figure("pattern_places")).table["method"]) == {"static"}

    expected = [np.arctanh(np.corrcoef(each.T)[np.triu_indices(12, 1)]) for each in values]
    assert study.array("static/edges") == pytest.approx(np.array(expected), abs=1e-6)
    table = study.table("features").set_index("scan")
    assert list(table.index) == NAMES and (table["group"] == "patient").sum() == 20
    assert table["static.mean_connectivity"].to_numpy() == pytest.approx(np.mean(expected, axis=1))
    assert {"thermodynamics.energy_sd", "static.A × B"} <= set(table)


def test_only_the_chosen_edges_are_tested_and_an_effect_elsewhere_stays_out(cohort):
    study = cohort[0](statistics={"edges": ["B × C", "r11"]})
    cells = study.table("statistics/static_cells")
    assert len(cells) == 16 + 7
    assert np.isfinite(study.cells("static_cells")["patient-control"]["p"]).sum() == 23
    (pattern,) = study.table("statistics/patterns").itertuples()
    assert pattern.features == 23 and pattern.q == pattern.p > 0.05
    with pytest.raises(ValueError, match="no included region or domain is called `D`"):
        cohort[0](statistics={"edges": "D"})


@pytest.mark.parametrize("scans", [5999, 6000, 20_000, 50_000, 10**6])
@pytest.mark.parametrize("regions", [65, 66, 200, 360, 1000])
def test_the_blocks_hold_every_edge_once_or_leave_all_to_one_job(scans, regions):
    counts = np.zeros((regions, regions), int)
    for job in blocks.block_jobs(scans):
        for one, other in blocks.block_of(job, regions):
            counts[np.ix_(one, other)] += 1
    is_split = scans >= 6000 and regions >= 66
    assert (counts[np.triu_indices(regions, 1)] == is_split).all()


@pytest.mark.parametrize("edges", [None, ["A × B", "r11"]])
def test_edges_tested_in_blocks_give_the_results_of_one_job(cohort, edges, monkeypatch):
    settings = {
        "analyses": ["static", "states"],
        "states": {"count": 3, "window_seconds": 30},
        "statistics": {"edges": edges},
    }
    whole = cohort[0](**settings)
    monkeypatch.setattr(blocks, "SCANS_FOR_A_GROUP", 10)
    monkeypatch.setattr(blocks, "FEWEST_REGIONS_IN_GROUP", 3)
    sizes, examine = [], edge_steps.examine_block
    monkeypatch.setattr(
        edge_steps, "examine_block", lambda *a: sizes.append(len(a[-1])) or examine(*a)
    )
    split = cohort[0](**settings)
    assert len(sizes) >= 6 and max(sizes) <= 15
    for name in ("static_cells", "state_cells", "patterns", "subnetworks"):
        expected, found = (each.table(f"statistics/{name}") for each in (whole, split))
        # Each block measures the noise that the subnetworks' draws allow for on its own edges.
        limit = 0.05 if name == "subnetworks" else 0.005
        pd.testing.assert_frame_equal(found, expected, rtol=1e-3, atol=limit)
    assert (whole.table("statistics/subnetworks")["p"] < 0.05).any() or edges


def test_a_users_table_is_tested_under_the_model_however_its_rows_are_named(cohort, tmp_path):
    analyse, _, scans = cohort
    own = scans.assign(alff=np.random.default_rng(1).normal(size=40) + 2 * IS_PATIENT, constant=1)
    # A spreadsheet has dropped the names' zeros; one scan is absent, and one is not in the study.
    saved = own.assign(scan=[*range(39), 77], subject=range(40)).drop(columns=["age", "tr"])
    saved[::-1].to_csv(tmp_path / "own.csv", sep=";", decimal=",", index=False)
    study = analyse(analyses=[], features=tmp_path / "own.csv")
    (test,) = study.table("statistics/tests").query("family == 'user_features'").itertuples()
    expected = smf.ols("alff ~ group + age", own[:39]).fit().params["group[T.patient]"]
    assert (test.feature, test.n, test.effect) == ("alff", 39, pytest.approx(expected))
    assert study.table("statistics/patterns").set_index("method").loc["features", "q"] < 0.05
    assert study.table("features")["features.alff"][:39].tolist() == own["alff"][:39].tolist()
    about = study.metadata("features/values")
    assert about["examples"] == {"scans": ["0039"], "rows": ["77"]}
    assert "n = 39" in study.figure("feature_effects").axes[0].get_title()


@pytest.mark.parametrize(
    ("text", "clue"),
    [
        ("scan,x\nsub-1,1\nsub-2,2\n", "a row for only 0 of the 40"),
        ("scan,x\n0001,1\n0002,1\n", "no feature that varies"),
        ("name,x\n0001,1\n", "no column `scan`"),
    ],
)
def test_a_table_that_cannot_be_tested_is_refused(cohort, tmp_path, text, clue):
    (tmp_path / "own.csv").write_text(text)
    with pytest.raises(ValueError, match=f"own.csv.*{clue}"):
        cohort[0](features=tmp_path / "own.csv")


@pytest.mark.parametrize(
    ("columns", "settings", "tests"),
    [
        ({"group": "n/a"}, {}, 0),
        ({}, {"analyses": ["thermodynamics"]}, 1),
        ({}, {"statistics": {"permutations": 0}}, 1),
        ({"group": ["control", "a", "b", "a"] * 10}, {"statistics": {"pairs": "all"}}, 4),
        (
            {"subject": np.arange(40) // 2, "visit": ["a", "b"] * 20, "group": "n/a", "age": 30},
            {"statistics": {"variable": "visit"}, "images": {}},
            1,
        ),
    ],
)
def test_every_kind_of_study_has_its_section_and_figures(cohort, columns, settings, tests):
    study = cohort[0](columns, **settings)
    assert len(study.table("statistics/patterns").dropna(subset="q")) == tests
    assert list(report.section(study)) and bool(list(report.methods_text(study))) == bool(tests)
    is_drawn = [len(study.figure(name).axes) > 0 for name in ("pattern_places", "subnetworks")]
    has_edges = bool(tests) and "analyses" not in settings
    assert is_drawn == [has_edges, has_edges and study.settings.statistics.permutations > 0]


def test_the_sheets_other_columns_are_exported_as_numbers_or_as_typed(cohort):
    others = {"IQ": ["101,5", "n/a"] * 20, "code": ["007", "12"] * 20, "drug": ["x", "2"] * 20}
    table = cohort[0](others).table("features")
    assert table.loc[0, list(others)].tolist() == [101.5, "007", "x"]
    assert table["IQ"].isna().sum() == 20
