"""Every figure of awkward studies: it fits a page, and its text can be read."""

import re
from itertools import chain
from types import SimpleNamespace

import matplotlib as mpl
import nibabel as nib
import numpy as np
import pandas as pd
import pytest
from figure_faults import faults_of, table_faults
from runs import Project

import dynconn
from dynconn.analyses.cohort.figures import quality
from dynconn.cohort.images.confounds import MOTION
from dynconn.core.scans.loading import ScanSeries
from dynconn.core.settings.model import Settings
from dynconn.figures import anatomy, brain, style
from dynconn.figures.contrasts import contrast_colours
from dynconn.figures.groups import Groups
from dynconn.figures.rings import Ring
from dynconn.methods.steps import published_model
from dynconn.report.page import render_report

LONG = "treatment-resistant depression with psychotic features, cohort"
GROUPS = ["control", "$x^$ \\alpha", *(f"{LONG} {number}" for number in range(9))]
REGIONS = [f"7Networks_LH_DorsAttn_Posterior_Parietal_{number}" for number in range(12)]
QUICK = {"permutations": 0, "surrogate_draws": 1, "finding_draws": 1}


def analysed(sheet, shifted=None, **settings):
    """Noise in which the first four regions share a signal in the ``shifted`` scans."""
    rng, series = np.random.default_rng(settings.get("seed", 0)), {}
    sheet = sheet.assign(scan=[f"{number:03}" for number in range(len(sheet))], tr=2.0)
    for scan, is_shifted in zip(sheet["scan"], sheet.eval(shifted or "tr < 0"), strict=True):
        values = rng.normal(size=(70, len(REGIONS)))
        values[:, :4] += 2 * is_shifted * rng.normal(size=(70, 1))
        series[scan] = pd.DataFrame(values, columns=REGIONS)
    states = {"count": 4, "restarts": 2, "discrete_count": 3} | settings.pop("states", {})
    analyses = settings.pop("analyses", ["thermodynamics", "states", "static"])
    settings["statistics"] = QUICK | settings.get("statistics", {})
    return dynconn.analyse(series, sheet, analyses=analyses, states=states, **settings)


def many_groups(_):
    sites = [f"{LONG} site {number}" for number in "ab"]
    sheet = pd.DataFrame({"group": np.repeat(GROUPS, 10), "site": sites * 55})
    analyses = ["thermodynamics", "states", "static", "prediction"]
    return analysed(sheet, "group == 'control'", analyses=analyses, statistics={"pairs": "all"})


def visits_and_a_score(_):
    sheet = pd.DataFrame(
        {"subject": np.repeat(list("abcdefghijkl"), 2), "visit": ["pre", "post"] * 12}
    )
    sheet["age"] = np.repeat(np.linspace(20, 60, 12), 2)
    design = {"variable": ["visit", "age", "visit:age"], "reference": {"visit": "pre"}}
    return analysed(sheet, "visit == 'post'", statistics=design)


def every_method(folder):
    """With regions that have domains and places."""
    domains = ["Dorsal attention", "Frontoparietal control", "Visual"]
    labels = pd.DataFrame(np.random.default_rng(0).uniform(-50, 50, (12, 3)), columns=[*"xyz"])
    labels.assign(name=REGIONS, domain=np.repeat(domains, 4)).to_csv(
        folder / "labels.csv", index=False
    )
    sheet = pd.DataFrame({"group": ["control", "patient"] * 20, "site": np.repeat(["a", "b"], 20)})
    sheet["age"] = 20 + np.arange(40) % 17
    analyses = [*Settings().declared_methods, "events", "sensitivity", "prediction"]
    design = {"variable": ["group", "age"], "permutations": 200}
    few = {name: {"count": 3, "restarts": 2} for name in ("hmm", "caps", "leida")}
    few["images"] = {"labels": folder / "labels.csv"}
    return analysed(sheet, "group == 'patient'", analyses=analyses, statistics=design, **few)


def a_film_with_extras(folder):
    """With known conditions, a shared stimulus, a regressor, the user's features and variants."""
    rng, sheet = np.random.default_rng(1), pd.DataFrame({"group": ["control", "patient"] * 6})
    files = {
        "events": {"onset": [0, 35, 70, 105], "duration": 35, "trial_type": list("abab")},
        "regressors": {"pupil": rng.normal(size=70)},
        "features": {"scan": [f"{n:03}" for n in range(12)], "speed": rng.normal(size=12)},
    }
    paths = {name: str(folder / f"{name}.csv") for name in files}
    for name, columns in files.items():
        pd.DataFrame(columns).to_csv(paths[name], index=False)
    return analysed(
        sheet.assign(stimulus="film", events=paths["events"], regressors=paths["regressors"]),
        "group == 'patient'",
        analyses=["thermodynamics", "synthetic", "caps", "static", "conditions", "synchrony"],
        features=paths["features"],
        caps={"count": 3, "restarts": 2},
        synthetic={"nodes": 24, "repeats": 1, "sweeps": 2},
        robustness={"caps.count": [2]},
    )


def nothing_to_test(_):
    return analysed(pd.DataFrame(index=range(3)))


def chosen_counts(_):
    counts = {name: {"count": "auto", "restarts": 2} for name in ("hmm", "caps", "leida")}
    return analysed(
        pd.DataFrame(index=range(4)),
        analyses=["discrete", *counts],
        states={"discrete_count": "auto", "discrete_restarts": 2},
        **counts,
    )


def a_replication(folder):
    sheet = pd.DataFrame({"group": ["control", "patient"] * 12, "site": np.repeat(["a", "b"], 12)})
    settings = {"shifted": "group == 'patient'", "analyses": ["thermodynamics", "prediction"]}
    first = analysed(sheet, **settings)
    for path in first.paths:
        (folder / path).parent.mkdir(exist_ok=True, parents=True)
        (folder / path).write_bytes(first.file(path))
    return analysed(sheet, **settings, seed=1, discovery=str(folder))


def images(folder):
    """Three networks. In the patients, the first one reaches further."""
    rng, rows = np.random.default_rng(0), []
    places = np.moveaxis(np.indices((12, 12, 10)), 0, -1)[..., None, :]
    blobs = np.exp(-((places - [(3, 3, 3), (3, 8, 6), (8, 3, 6), (8, 8, 3)]) ** 2).sum(-1) / 3)
    brain = np.pad(np.ones((10, 10, 8, 1)), [(1, 1)] * 3 + [(0, 0)])

    def save(name, volumes):
        nib.Nifti1Image(np.float32(brain * volumes), np.diag([3, 3, 3, 1])).to_filename(
            folder / name
        )
        return name

    for number, group in enumerate(["control", "patient"] * 7):
        courses = rng.normal(size=(3, 40))
        signal = blobs @ np.vstack([courses, courses[0] * (group == "patient")])
        path = save(f"s{number}.nii", rng.normal(1000, 5, signal.shape) + 50 * signal)
        motion = pd.DataFrame(rng.normal(0, 0.001, (40, 6)), columns=MOTION)
        motion.to_csv(folder / f"s{number}.tsv", sep="\t", index=False)
        rows.append({"path": path, "confounds": f"s{number}.tsv", "group": group})
    networks = {"template": save("template.nii", blobs[..., :3]), "voxel_tests": [1]}
    project = Project(folder, tr=2, analyses=["static"], images=networks, scans_per_job=20)
    project.config["statistics"] = {"permutations": 100}
    project.use_sheet(pd.DataFrame(rows))
    project.run("results/networks/clusters.tsv", "cohort", "networks", cores=1)
    return dynconn.load(project.results)


#: The figures that need a study of their own. `every_method` must draw all the others.
OWN_FIGURES = {
    a_film_with_extras: {
        *("conditions", "condition_values", "regressors", "regressor_values", "feature_effects"),
        *("synchrony", "synchrony_moments", "synchrony_states", "synthetic"),
        *("specification_curve", "effect_by_state_count"),
    },
    chosen_counts: {f"{name}_count" for name in ("discrete", "hmm", "caps", "leida")},
    a_replication: {"replication", "prediction_external"},
    images: {"networks", "voxel_clusters", "quality"},
}
DECLARED = {name for analysis in Settings().declared.values() for name in analysis.figures}
MUST_DRAW = OWN_FIGURES | {every_method: DECLARED.difference(*OWN_FIGURES.values())}


@pytest.fixture(
    scope="module", params=[many_groups, visits_and_a_score, nothing_to_test, *MUST_DRAW]
)
def kind(request):
    return request.param


@pytest.fixture(scope="module")
def study(kind, tmp_path_factory):
    return kind(tmp_path_factory.mktemp("inputs"))


def scan_figures(study):
    """Each method's figure of a single scan, here one with a gap."""
    values = np.random.default_rng(0).normal(size=(70, len(REGIONS)))
    values[60:62] = np.nan
    scan = ScanSeries("one", values, tr=2.0, coverage=1.0, regions=REGIONS)
    for method in study.settings.declared_methods.values():
        if method.scan_figure:
            courses = method.transform(scan, published_model(study, method), study.settings)
            with style.styled():
                yield f"{method.name}/one", method.scan_figure(scan, courses, study.settings)


def test_every_figure_is_fit_for_a_paper_and_carries_what_it_plots(kind, study, monkeypatch):
    before, painted, paint = dict.copy(mpl.rcParams), [], brain.paint

    def note_and_paint(picture, ax, values, *more):
        painted.append(values)
        paint(picture, ax, values, *more)

    for module in (brain, anatomy):
        monkeypatch.setattr(module, "paint", note_and_paint)
    names = MUST_DRAW[kind] if kind in (chosen_counts, a_replication, images) else study.figures
    figures = ((name, study.figure(name)) for name in names)
    faults, drawn = {}, set()
    for name, figure in chain(figures, scan_figures(study) if kind is every_method else ()):
        faults[name] = table_faults(figure, study.regions, painted) + faults_of(figure)
        drawn |= {name} if figure.axes else set()
        painted.clear()
    assert not (wrong := {name: found[:3] for name, found in faults.items() if found}), str(wrong)
    assert drawn and not MUST_DRAW.get(kind, set()) - drawn, "No study draws these figures."
    assert dict.copy(mpl.rcParams) | {"backend": None} == before | {"backend": None}


def test_the_page_of_each_such_study_has_no_raw_value_or_folder_in_its_prose(kind, study, tmp_path):
    if kind is images:
        pytest.skip("This study stops before its group tests.")
    page = render_report(study)
    assert str(tmp_path.parent) not in page
    prose = re.sub(r"(?s)<(script|style|pre).*?</\1>|<[^>]*>", " ", page)
    assert "Findings" in prose
    assert not re.findall(r".{0,60}(?:\bnan\b|<NA>|\bNone\b(?! of| excl| has))", prose)


def test_groups_and_contrasts_have_colours_of_their_own(kind, study):
    groups = Groups.of(study).colours
    assert next(iter(groups)) in ("control", "pre", "all scans")
    for colours in (groups, {} if kind is images else contrast_colours(study)):
        assert len(set(colours.values())) == len(colours)


def test_the_quality_figure_names_the_scans_past_a_limit():
    table = pd.DataFrame(
        {"scan": ["still", "restless"], "max_translation": [1, 4], "passed": [True, False]}
    )
    unknown = ["mask_top", "mask_bottom", "mask_whole"]
    table = table.assign(mean_fd=0.1, max_rotation=1, **dict.fromkeys(unknown, np.nan))
    figure = quality(SimpleNamespace(table=lambda _: table, settings=Settings()))
    named = [[text.get_text() for text in ax.texts] for ax in figure.axes]
    assert named == [["restless"], [""], []]


def test_the_check_sees_each_kind_of_fault():
    figure, _ = style.new_figure(height=10)
    for x, text in ((0.5, "one"), (0.505, "two"), (0.995, "beyond"), (0.2, "1e+02")):
        figure.text(x, 0.5, text)
    assert len(faults_of(figure)) == 4


def test_the_check_sees_a_table_that_is_not_what_was_plotted():
    figure, axes = style.new_figure()
    axes[0, 0].scatter([0.1, 0.2], [3.0, 4.5])
    assert table_faults(figure) == ["there is no caption", "the table has no numbers"]
    assert table_faults(style.described(figure, pd.DataFrame({"y": [3.0, 4.4]}), "Dots."))
    assert not table_faults(style.described(figure, pd.DataFrame({"y": [3.0, 4.5]}), "Dots."))
    assert table_faults(figure, painted=[[3.0, 4.4]]) == ["the table lacks what a brain shows"]


def test_the_check_sees_a_wrong_line_and_a_wrong_arc():
    regions = pd.DataFrame({"region": list("ABCD"), "domain": None})
    table = pd.DataFrame({"region_1": [*"AAB"], "region_2": [*"BCD"], "sign": 1, "time": [1, 2, 3]})
    table["y"] = [0.5, 0.1, 0.7]
    figure, ((line, ring),) = style.new_figure(1, 2)
    line.plot(table["time"], table["y"])
    Ring(regions).draw(ring, table, 3)
    for change, count in (({}, 0), ({"y": 0.5}, 1), ({"y": 0.5, "region_2": "D"}, 2)):
        style.described(figure, table.assign(**change), "Lines.")
        assert len(table_faults(figure, regions)) == count
