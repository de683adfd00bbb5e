"""What a state is said to be, against plain loops over its full matrix."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from figure_faults import faults_of

from dynconn.core.anatomy import EdgeStates, RegionStates
from dynconn.core.settings.model import Settings
from dynconn.figures.anatomy import draw_anatomy
from dynconn.figures.matrices import RegionOrder
from dynconn.figures.states import draw_states
from dynconn.figures.style import styled

DOMAINS = ["visual", "motor", "visual", None, "motor", "visual", "motor"]
REGIONS = pd.DataFrame({"region": list("ABCDEFG"), "domain": DOMAINS})
UPPER = np.triu_indices(len(REGIONS), 1)


def matrices(seed, count=3):
    halves = np.triu(np.random.default_rng(seed).normal(size=(count, 7, 7)), 1)
    return halves + halves.transpose(0, 2, 1)


def edge_states(full, **options):
    return EdgeStates(full[:, *UPPER], REGIONS, "Toy state", "r", **options)


@pytest.mark.parametrize("seed", range(5))
def test_the_tables_follow_the_full_matrix(seed):
    full = matrices(seed)
    states, place = edge_states(full), list("ABCDEFG").index
    for state, matrix in enumerate(full, 1):
        top = states.top_connections(4).set_index("state").loc[state]
        named = [matrix[place(row.region), place(row.other_region)] for row in top.itertuples()]
        assert named == list(top["value"]) == sorted(matrix[UPPER], key=abs)[::-1][:4]
        strength = pd.Series(np.abs(matrix).sum(axis=1) / 6, REGIONS["region"]).nlargest(3)
        top = states.top_regions(3).set_index("state").loc[state]
        assert list(top["region"]) == list(strength.index)
        assert np.allclose(top["value"], strength)
    summary, domains = states.domain_summary(), [name or "other" for name in DOMAINS]
    assert len(summary) == 3 * 5  # The one region of no domain has no edge within.
    for row in summary.itertuples():
        pairs = [(i, j) for i in range(7) for j in range(7) if i != j]
        block = [
            p for p in pairs if (domains[p[0]], domains[p[1]]) == (row.domain, row.other_domain)
        ]
        assert np.isclose(row.value, np.mean([full[row.state - 1][pair] for pair in block]))


def test_relative_states_name_what_sets_them_apart():
    full = np.zeros((3, 7, 7))
    full[:, 0, 1], full[1, 2, 5] = 0.9, 0.3
    first = {
        relative: edge_states(full, relative=relative).top_connections(1).iloc[1]
        for relative in (False, True)
    }
    assert [row.region + row.other_region for row in first.values()] == ["AB", "CF"]
    assert "highest within visual" in edge_states(full, relative=True).describe()[1]


def test_a_pattern_is_described_by_both_of_its_ends():
    states = RegionStates(np.array([[3, -1, 2, 0, -4, 1, -2.0]]), REGIONS, "CAP", "SD")
    assert list(states.top_regions(2)["region"]) == ["E", "A"]
    assert states.domain_summary()["value"].tolist() == pytest.approx([2, -7 / 3, 0])
    assert states.describe() == [
        "CAP 1 is highest in regions A, C and F, and lowest in E, G and B; "
        "by domain, highest in visual, lowest in motor."
    ]


def test_a_matrix_has_each_edge_under_its_domains_names():
    full = matrices(0, count=1)
    with styled():
        ax = draw_states(edge_states(full)).axes[0]
    shown, order = ax.images[0].get_array(), [0, 2, 5, 1, 4, 6, 3]
    assert np.allclose(shown[UPPER], full[0][np.ix_(order, order)][UPPER])
    assert np.allclose(shown[3:6, :3], full[0][np.ix_([1, 4, 6], [0, 2, 5])].mean())
    for axis in (ax.xaxis, ax.yaxis):
        assert [text.get_text() for text in axis.get_ticklabels()] == ["visual", "motor", "other"]
        assert list(axis.get_ticklocs()) == [1, 4, 6] and axis.get_label_text()
    assert ax.get_title() == "Toy state 1"


def test_regions_without_domains_keep_their_order_and_names():
    order = RegionOrder(REGIONS.assign(domain=None))
    assert order.names == list("ABCDEFG") and not order.domains


def test_the_anatomy_names_the_strongest_connection():
    full = np.zeros((2, 7, 7))
    full[0, 2, 5], full[1, 0, 6] = 1, -1
    with styled():
        figure = draw_anatomy(
            edge_states(full), SimpleNamespace(regions=REGIONS, settings=Settings(), paths=[])
        )
    firsts = [text.get_text().split("\n")[0] for text in figure.texts]
    assert firsts.index("C – F") < firsts.index("A – G")
    assert firsts[firsts.index("A – G") - 1] == "−1.00"


def test_overlap_is_the_correlation_with_belonging_to_a_network():
    domains = np.array([name or "other" for name in DOMAINS])
    patterns = np.random.default_rng(0).normal(size=(2, 7))
    for row in RegionStates(patterns, REGIONS, "CAP", "SD").domain_summary().itertuples():
        expected = np.corrcoef(patterns[row.state - 1], domains == row.domain)[0, 1]
        assert row.overlap == pytest.approx(expected)
    states = edge_states(matrices(1), relative=True)
    blocks = [{domains[i], domains[j]} for i, j in zip(*UPPER, strict=True)]
    for row in states.domain_summary().itertuples():
        inside = [block == {row.domain, row.other_domain} for block in blocks]
        assert row.overlap == pytest.approx(np.corrcoef(states.ranked[row.state - 1], inside)[0, 1])


def test_a_state_s_visitors_are_people_and_not_scans():
    shares = pd.DataFrame([[1, 0], [0.6, 0.4], [0.5, 0.5], [1, 0]], index=list("abcd"))
    roster = pd.DataFrame({"subject": ["Ann", "Bo", "Bo", "Cy"]}, index=list("abcd"))
    toy = SimpleNamespace(regions=REGIONS, settings=Settings(), paths=[], roster=roster)
    with styled():
        figure = draw_anatomy(edge_states(matrices(0, count=2), shares=shares), toy)
    visits = [text.get_text() for text in figure.texts if "people" in text.get_text()]
    assert visits == ["85% of the time\n3/3 people", "15% of the time\n1/3 people"]


def test_the_names_under_the_small_brains_of_many_states_stay_apart():
    regions = REGIONS.assign(**dict.fromkeys("xyz", np.linspace(-40, 40, 7)))
    study = SimpleNamespace(regions=regions, settings=Settings(), has=lambda name: False, paths=())
    with styled():
        figure = draw_anatomy(EdgeStates(matrices(0, 15)[:, *UPPER], regions, "State", "r"), study)
    assert not faults_of(figure)
