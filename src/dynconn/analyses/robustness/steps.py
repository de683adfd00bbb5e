"""Setting each variant's tests beside the main run's."""

from collections.abc import Iterator

import numpy as np

from dynconn.analyses.robustness.following import Matches, follow, followed_features
from dynconn.analyses.robustness.matching import StatesOverTime, match_states
from dynconn.core.contract import Method
from dynconn.core.job import Job
from dynconn.core.scans.loading import window_length
from dynconn.core.scans.selection import Selection
from dynconn.core.settings.variants import MAIN, variants_of
from dynconn.core.steps import SELECTION, model_of
from dynconn.core.storage.results import Results
from dynconn.core.storage.tables import as_described

#: States are matched on about this many scans, spread over a larger cohort.
MATCHED_SCANS = 200


def gather_robustness(job: Job) -> None:
    results, settings = job.results, job.settings
    runs: dict[tuple[str, str | None], str] = {(MAIN, None): ""}
    runs |= {(v.setting, v.label): folder for folder, v in variants_of(settings).items()}
    methods = [settings.declared_methods[name] for name in settings.methods]
    with_states = [each for each in methods if each.fit and each.values_over_time]
    main = followed_features(results.table("statistics/tests"), with_states)
    primary, followed = [], []
    for (setting, value), folder in job.progress(runs.items(), "variants"):
        tests = results.table(f"{folder}statistics/tests")
        matches = {each.name: _matches(results, folder, each) for each in with_states}
        primary.append(tests.dropna(subset="q_primary").assign(setting=setting, value=value))
        followed.append(follow(main, tests, matches).assign(setting=setting, value=value))
    for name, parts in (("robustness/tests", primary), ("robustness/followed", followed)):
        results.write_table(name, as_described(name, parts).astype({"value": object}))


def _matches(results: Results, folder: str, method: Method) -> Matches:
    names = list(results.metadata(SELECTION)["scans"])
    some = set(names[:: 1 + len(names) // MATCHED_SCANS])
    ours = dict(_states_over_time(results, "", method, some))
    count = next(iter(ours.values())).values.shape[1]
    if results.file(folder + model_of(method.name)) == results.file(model_of(method.name)):
        return Matches(count, np.arange(count), np.ones(count), is_refitted=False)
    theirs = dict(_states_over_time(results, folder, method, some))
    if not theirs:
        return Matches(None, np.arange(count), np.zeros(count), is_refitted=True)
    partners, likeness = match_states((ours[name], own) for name, own in theirs.items())
    return Matches(next(iter(theirs.values())).values.shape[1], partners, likeness, True)


def _states_over_time(
    results: Results, folder: str, method: Method, only: set[str]
) -> Iterator[tuple[str, StatesOverTime]]:
    """The states over time in the run whose files are in ``folder``."""
    assert method.values_over_time
    stages = f"{folder}work/{method.name}".removeprefix("work/")
    selection = Selection(**results.metadata(folder + SELECTION))
    model = dict(results.batches(f"{stages}/model"))["model"]
    for name, courses in results.batches(f"{stages}/courses", only):
        scan = selection.scans[name]
        length = window_length(selection.windowing(method.name), scan["tr"])
        times = scan["dropped_frames"] + courses["window"] + (length - 1) / 2
        yield name, StatesOverTime(times, method.values_over_time(courses, model))
