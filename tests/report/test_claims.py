"""For each sentence of the answer, a case in which a careless one would be false."""

import re
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import dynconn
from dynconn.analyses.discovery import report as discovery
from dynconn.analyses.discovery.figures import replication
from dynconn.analyses.discovery.steps import pool_effects
from dynconn.analyses.networks import report as networks
from dynconn.analyses.robustness import report as robustness
from dynconn.core.anatomy import RegionStates, shares_at_ends
from dynconn.core.settings.model import Settings
from dynconn.core.storage.results import Results
from dynconn.core.storage.tables import as_described
from dynconn.core.study import Study
from dynconn.report import paper
from dynconn.report.ends import tied_states
from dynconn.report.findings import Findings
from dynconn.report.headline import MAX_LINES, headline
from dynconn.report.page import render_report
from dynconn.running.terminal.summary import closing
from dynconn.statistics.covariates import REPEATS

MAIN = "ASD-control"


def texts(study):
    """The paper's methods and results."""
    findings = Findings(study)
    return (" ".join(part(study, findings)) for part in (paper.methods_text, paper.results_text))


def line_with(study, words):
    (line,) = (line for line in headline(study) if words in line)
    return line


def patterns(p, q, method="static"):
    return pd.DataFrame([{"contrast": MAIN, "method": method, "p": p, "q": q, "where": "Vis"}])


@pytest.mark.parametrize(
    ("p", "q", "words"),
    [
        (0.001, 0.01, "The whole pattern of static connectivity differs between ASD and control"),
        (0.02, 0.2, "has a p below 0.05 that does not survive correction"),
        (0.4, 0.9, "No clear difference in the whole pattern of static connectivity"),
    ],
)
def test_the_baseline_is_the_whole_pattern_whichever_way_it_falls(
    networks_study, with_tables, p, q, words
):
    study = with_tables(networks_study, patterns=patterns(p, q))
    assert "(12 and 12 subjects; p" in line_with(study, words)
    assert not any("mean static connectivity between" in line for line in headline(study))


def test_a_null_baseline_does_not_deny_the_edges_that_survive(networks_study, with_tables):
    edges = networks_study.table("statistics/static_cells").query("contrast == @MAIN and q < 0.05")
    study = with_tables(networks_study, patterns=patterns(0.4, 0.9))
    assert len(edges)
    assert f"single out {len(edges)} of its 66 edges" in line_with(
        study, "No clear difference in the w"
    )


def test_a_pattern_is_a_finding_that_claims_no_dynamics(networks_study, with_tables):
    study = with_tables(networks_study, patterns=patterns(0.001, 0.01, "hmm"))
    assert "hidden Markov model (q = 0.01)" in line_with(study, "The whole pattern differs")
    assert "does not show that the difference is dynamic" in render_report(study)


def test_a_claim_says_itself_that_it_is_unadjusted(networks_study, with_tables):
    tests = networks_study.table("statistics/tests").assign(unadjusted_for="site, mean_fd")
    study = with_tables(networks_study, tests=tests)
    words = "in ASD than in control, not adjusted for site or head motion ("
    assert words in headline(study)[0] and words in list(texts(study))[1]


@pytest.mark.parametrize(("cause", "is_confounded"), [("effect", True), ("error", False)])
def test_only_an_effect_that_shrinks_is_put_down_to_covariates(
    visits_study, with_tables, cause, is_confounded
):
    tests = visits_study.table("statistics/tests").assign(q=0.5, q_plain=0.01, lost_through=cause)
    page = render_report(with_tables(visits_study, tests=tests))
    assert ("The covariates account for" in page) == is_confounded
    assert ("only less precise" in page) != is_confounded


def test_methods_and_results_count_the_same_families(networks_study):
    counted = [
        set(re.findall(r"(\d+) exploratory families", text)) for text in texts(networks_study)
    ]
    tests = networks_study.table("statistics/tests").dropna(subset="p")
    by_edge = [name for name in networks_study.tables if name.endswith("_cells")]
    assert (
        counted == [{str(tests[tests["q_primary"].isna()]["family"].nunique() + len(by_edge))}] * 2
    )


def test_edges_that_pass_rest_on_the_subjects_who_visit_their_state():
    rng = np.random.default_rng(0)
    scans = pd.DataFrame({"scan": [f"s{n:02}" for n in range(40)], "group": ["a", "b"] * 20})
    series = {scan: rng.normal(size=(120, 8)) for scan in scans["scan"]}
    # Only 24 people visit the second state, in which the groups differ.
    for number, values in enumerate(list(series.values())[:24]):
        values[:60, : 5 + number % 2] += 3 * rng.normal(size=(60, 1))
    study = dynconn.analyse(
        series,
        scans.assign(tr=2.0),
        analyses=["discrete"],
        control="a",
        states={"discrete_count": 2},
        statistics={"permutations": 50, "surrogate_draws": 1, "finding_draws": 1},
    )
    passing = study.table("statistics/discrete_cells").query("q < 0.05")
    assert set(passing["n"]) == {24}
    assert f"edge by edge ({len(passing)} of 56 tests; 24 subjects)" in list(texts(study))[1]


def test_results_repeat_a_doubt_about_a_findings_own_state(networks_study, with_tables):
    stability = networks_study.table("hmm/stability").assign(half_agreement=[0.2, 0.9])
    study = with_tables(networks_study, **{"hmm/stability": stability})
    paragraphs = paper.results_text(study, Findings(study))
    doubted = {
        int(found[1]): "halves of the subjects disagreed" in text
        for text in paragraphs
        if (found := re.match(r"Fraction of time in HMM state (\d)", text))
    }
    assert doubted == {1: True, 2: False}


def test_the_main_contrast_keeps_its_line_among_many_findings(networks_study, with_tables):
    tests = networks_study.table("statistics/tests").dropna(subset="p")
    tests["q_primary"] = np.where(tests["contrast"] == MAIN, 0.5, 0.001)
    lines = headline(with_tables(networks_study, tests=tests))
    assert any(line.startswith("No clear difference in any") for line in lines)
    assert len(lines) == MAX_LINES + 1 and lines[-1].endswith("more results are in the report.")


def test_the_terminal_and_the_results_say_that_the_groups_differ_in_motion(networks_study):
    (caution,) = dict(closing(networks_study))["Caution"]
    means = networks_study.roster.groupby("group")["mean_fd"].mean()
    words = f"Head motion ({means['ASD']:.3g} against {means['control']:.3g} mm"
    assert caution.startswith(words) and words in list(texts(networks_study))[1]


def test_a_trend_counts_only_those_with_two_of_its_own_levels(visits_study, with_tables):
    tests = visits_study.table("statistics/tests")
    tests.loc[tests["contrast"] == "condition trend", "n_paired"] = 5
    line = line_with(with_tables(visits_study, tests=tests), "No clear trend in SD")
    assert "from awake through light to deep (5 of 12 subjects compared with themselves" in line


def test_the_answer_leaves_out_an_analysis_that_only_an_earlier_run_had(networks_study):
    settings = networks_study.settings.model_copy(update={"analyses": ["thermodynamics", "hmm"]})
    assert any("static connectivity" in line for line in headline(networks_study))
    lines = headline(Study(networks_study, settings))
    assert not any("exploratory tests single out" in line for line in lines)


def test_a_test_that_could_not_be_run_says_why(visits_study, with_tables):
    tests = visits_study.table("statistics/tests")
    assert "too few subjects have this" not in render_report(visits_study)
    tests.loc[tests["feature"] == "3", ["n", "p", "q", "effect"]] = np.nan
    assert "too few subjects have this" in render_report(with_tables(visits_study, tests=tests))


def test_hypotheses_are_printed_as_given_and_all_else_is_exploratory():
    rng = np.random.default_rng(0)
    scans = pd.DataFrame({"scan": [f"s{n}" for n in range(20)], "group": ["control", "ill"] * 10})
    series = {
        row.scan: rng.normal(size=(60, 6)) + (row.group == "ill") * rng.normal(size=(60, 1))
        for row in scans.itertuples()
    }
    hypotheses = [
        {"feature": "static.mean_connectivity", "direction": "greater"},
        {"feature": "thermodynamics.energy_sd", "direction": "less"},
    ]
    study = dynconn.analyse(
        series,
        scans.assign(tr=2.0),
        analyses=["thermodynamics", "static"],
        statistics={
            "hypotheses": hypotheses,
            "permutations": 200,
            "surrogate_draws": 1,
            "finding_draws": 1,
        },
    )
    supported, opposite, *rest = headline(study)
    assert supported.startswith(
        "Hypothesis 1 (static.mean_connectivity, greater, ill-control) is supported: mean static "
        "connectivity is higher in ill than in control"
    )
    assert (
        "energy_sd, less, ill-control) is not supported, as the effect runs the other" in opposite
    )
    assert rest and all("exploratory" in line for line in rest)
    page = render_report(study)
    assert page.count('class="finding ') == 2 and 'class="finding beyond' not in page
    assert all("thermodynamics.energy_sd, less" in text for text in texts(study))


def test_every_sentence_on_a_pattern_says_whom_it_rests_on(visits_study, with_tables):
    """Here the method has fewer people than the baseline, which must keep its own number."""
    tests = visits_study.table("statistics/tests")
    tests.loc[tests["family"] != "static_summary", "n_paired"] = 3
    for p, q in ((0.4, 0.9), (0.02, 0.2), (0.001, 0.01)):
        table = visits_study.table("statistics/patterns").query("contrast == 'deep-awake'")
        _, results = texts(with_tables(visits_study, tests=tests, patterns=table.assign(p=p, q=q)))
        said = [each for each in results.split(". ") if re.search("[Tt]he whole pattern", each)]
        people = {
            "static" in each: re.search(r"(\d+) of 12 subjects scanned at both", each)[1]
            for each in said
        }
        assert people == {True: "4", False: "3"}


def with_model(study, with_tables, name, method, reason):
    """The study with a covariate dropped from one method's model."""
    models = study.table("statistics/models").astype({"reason": object})
    is_dropped = (models["name"] == name) & (models["method"] == method)
    models.loc[is_dropped, ["status", "reason"]] = "dropped", reason
    return with_tables(study, models=models)


def test_a_covariate_of_some_methods_is_not_claimed_for_all(networks_study, with_tables):
    study = with_model(networks_study, with_tables, "mean_fd", "hmm", "8 subjects are too few")
    methods, results = texts(study)
    assert "adjusted for age, we tested the difference between ASD and control" in methods
    assert "For graph thermodynamics, the model also had head motion in the difference" in methods
    assert "For hidden Markov model, the model also" not in methods
    assert "the tests were not all adjusted for head motion" in results


def test_a_covariate_that_only_repeats_others_is_not_called_unadjusted(networks_study, with_tables):
    _, results = texts(with_model(networks_study, with_tables, "mean_fd", "hmm", REPEATS))
    assert "were adjusted for it, or for covariates that stand for it" in results


def test_the_paper_says_that_motion_was_not_known(visits_study, networks_study):
    words = "or head motion, which the data did not give"
    assert words in next(texts(visits_study)) and words not in next(texts(networks_study))


def test_the_paper_explains_a_significant_q_above_the_rate_that_it_names(networks_study):
    methods = next(texts(networks_study))
    rate, factor = re.search(r"held at ([\d.]+), to leave.*?multiplied by (\d+)", methods).groups()
    assert float(rate) * int(factor) == pytest.approx(0.05)


@pytest.mark.parametrize("q", [0.01, 0.9])
def test_doubts_about_states_reach_the_paper_without_a_primary_finding(
    networks_study, with_tables, q
):
    study = with_tables(
        networks_study,
        tests=networks_study.table("statistics/tests").assign(q_primary=0.5),
        patterns=patterns(q / 10, q, "hmm"),
        **{"hmm/stability": networks_study.table("hmm/stability").assign(half_agreement=0.2)},
    )
    (doubt,) = (text for text in paper.results_text(study, Findings(study)) if "disagreed" in text)
    assert doubt.startswith("The whole pattern differed") == (q < 0.05)
    assert ("does not show that the difference is dynamic" in doubt) == (q < 0.05)


def warnings_about(sequences, count=4):
    shares = pd.DataFrame([np.bincount(each, minlength=count) / len(each) for each in sequences])
    ends = pd.DataFrame(shares_at_ends(sequences, count))
    values, shares = np.zeros((count, 3)), shares.rename(columns=lambda k: f"fraction_{k + 1}")
    return list(tied_states(RegionStates(values, None, "State", "", shares=shares, at_ends=ends)))


def test_a_state_that_holds_the_scans_ends_is_named():
    sequences = np.random.default_rng(0).integers(0, 4, (40, 100))
    sequences[:, :3], sequences[:30, -1], sequences[30:, -1] = 2, 2, 0
    (warning,) = warnings_about(sequences)
    assert warning.text.startswith("State 3 was tied to the time in the scan")
    assert "the start of 100% and the end of 75% of the scans" in warning.text
    assert f"only {(sequences == 2).mean():.0%} of their whole time" in warning.text
    assert warning.qualifies == ["fraction_3", "dwell_3"]


@pytest.mark.parametrize("scans", [3, 12, 60])
def test_states_that_come_at_any_time_are_seldom_called_tied(scans):
    rng = np.random.default_rng(scans)
    cohorts = rng.choice(4, (200, scans, 10), p=[0.7, 0.2, 0.07, 0.03]).repeat(5, axis=2)
    assert sum(bool(warnings_about(each)) for each in cohorts) <= 4
    assert not warnings_about(np.zeros((scans, 50), int))


def test_findings_that_fare_alike_share_one_sentence_on_robustness():
    rows = [
        (setting, feature, status, 0.01 if setting == "main run" or feature != "c" else 0.5)
        for feature in "abc"
        for setting, status in (("main run", "unchanged"), ("window", "changed"))
    ]
    rows += [("main run", "idle", "unchanged", 0.5), ("window", "idle", "unchanged", 0.5)]
    rows += [("main run", "lost", "unchanged", 0.5), ("window", "lost", "no match", np.nan)]
    table = pd.DataFrame(rows, columns=["setting", "feature", "status", "q_primary"]).assign(
        value="1",
        contrast="b-a",
        family="f",
        role="primary",
        n=14,
        n_paired=4,
        p=0.1,
        d=1,
        effect=1,
    )
    study = SimpleNamespace(has=bool, table=lambda _: table, settings=Settings())
    alike, other, nulls, coverage = robustness.results_text(study)
    assert alike.startswith(
        "Each of the findings on a and b (b-a, n = 4) stayed significant under 1"
    )
    assert other.startswith("The finding on c (b-a, n = 4) stayed significant under 0 of 1")
    assert "but only 0 of them were varied at all" in nulls
    assert "bear on 4 of 5 primary tests, of which 1 could not be followed" in coverage


def test_a_transient_that_starts_every_scan_is_named_beside_its_state():
    rng = np.random.default_rng(0)
    series = rng.normal(size=(16, 60, 6))
    series[:, :4] += 8 * np.array([1, 1, 1, -1, -1, -1])
    scans = pd.DataFrame({"scan": [f"s{n}" for n in range(16)], "tr": 2.0})
    study = dynconn.analyse(
        dict(zip(scans["scan"], series, strict=True)),
        scans,
        analyses=["hmm"],
        hmm={"count": 2, "restarts": 2},
        statistics={"surrogate_draws": 1},
    )
    words = "HMM state 2 was tied to the time in the scan: it held the start of 100% of the scans"
    assert words in list(texts(study))[1]
    assert render_report(study).count("was tied to the time") == 2


def with_more_tables(study, tables, **metadata):
    results = Results({path: study.file(path) for path in study.paths})
    for name, rows in tables.items():
        results.write_table(name, as_described(name, [pd.DataFrame(rows)]), **metadata)
    return Study(results, study.settings)


def test_voxel_tests_and_replications_count_those_who_had_both_visits(visits_study):
    test = {"contrast": "deep-awake", "n": 12, "voxels": 9, "clusters": 0, "role": "primary"}
    test |= {"q_replicated": 0.5, "discovery_effect": 1.0, "replication_effect": 1.0}
    test |= {"discovery_n": 20}
    tables = dict.fromkeys(["networks/voxel_tests", "statistics/replication"], (test,))
    study = with_more_tables(visits_study, tables, refused={}, shared_scans=0)
    for analysis in (networks, discovery):
        (sentence,) = analysis.results_text(study)
        assert "(4 of 12 subjects scanned at both levels)" in sentence


def test_a_finding_names_the_artefact_that_goes_with_it(networks_study, with_tables):
    verdicts = networks_study.table("statistics/verdicts")
    verdicts = verdicts.assign(verdict="possible artefact", artefacts="drift, global signal")
    study = with_tables(networks_study, verdicts=verdicts)
    assert "possible artefact; also a difference in drift, global signal" in headline(study)[0]
    assert "ASD and control, in drift; and in bursts of global signal." in list(texts(study))[1]


def test_the_sentence_on_exploratory_families_says_whom_they_rest_on(visits_study, with_tables):
    tests = visits_study.table("statistics/tests").assign(q=0.9)
    is_hit = (tests["family"] == "node_energy") & (tests["contrast"] == "deep-awake")
    tests.loc[tests.index[is_hit][0], ["q", "n_paired"]] = 0.01, 3
    _, results = texts(with_tables(visits_study, tests=tests))
    said = [each for each in results.split(". ") if "exploratory families" in each]
    assert len(said) >= 3 and all("families (up to " in each for each in said)
    (hit,) = (each for each in said if "node energy" in each)
    assert "(up to 4 of 12 subjects scanned at both levels)" in hit
    assert "(1 of 14 tests; 3 of 12 subjects scanned at both levels)" in hit


@pytest.mark.parametrize(
    ("paired", "title", "words"),
    [
        ((7, 4), "n = 7 paired and 4 paired", "finding (7 subjects compared with themselves)"),
        ((np.nan, np.nan), "n = 20 and 12", "finding (20 subjects)"),
    ],
)
def test_a_replication_counts_the_subjects_of_both_cohorts(visits_study, paired, title, words):
    tests = visits_study.table("statistics/tests").query("contrast == 'deep-awake'")
    test = tests.dropna(subset="q_primary").head(1).assign(q_primary=0.01)
    both = pool_effects(test.assign(n=20, n_paired=paired[0]), test.assign(n_paired=paired[1]))
    study = with_more_tables(visits_study, {"statistics/replication": both}, shared_scans=0)
    assert replication(study).axes[0].get_title().endswith(f"\n{title}")
    assert words in next(discovery.results_text(study))
