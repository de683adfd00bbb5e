"""The tests of a run, for whichever methods it has."""

from typing import Any

import pandas as pd

from dynconn.analyses.group_tests.hypotheses import evaluate_hypotheses
from dynconn.analyses.group_tests.naming import check_hypotheses
from dynconn.core.features import features_in
from dynconn.core.job import Job
from dynconn.core.storage.tables import described_columns
from dynconn.numerics.seeding import random_stream
from dynconn.statistics.comparisons import MODEL_COLUMNS, RESULT_COLUMNS, Comparisons, concatenate
from dynconn.statistics.permutation import familywise_p
from dynconn.statistics.primary import with_primary


def comparisons_of(job: Job) -> dict[str, Comparisons]:
    return {m: Comparisons(job.roster, job.settings, m) for m in job.settings.tested_methods}


def write_statistics(job: Job, name: str, rows: pd.DataFrame | list[dict[str, Any]]) -> None:
    """Write a table of ``statistics``, with its headings even if it has no rows."""
    columns = described_columns(f"statistics/{name}")
    job.results.write_table(f"statistics/{name}", pd.DataFrame(rows).reindex(columns=columns))


def plan_tests(job: Job) -> None:
    """Settle the models before any scan is analysed. A mistake in the design stops the run here."""
    by_method = comparisons_of(job)
    tested = {name for each in by_method.values() for name in each.designs}
    planned = {c.name: c for each in by_method.values() for c in each.planned}
    if job.settings.statistics.hypotheses:
        check_hypotheses(job.settings, job.selection, {n: c.kind for n, c in planned.items()})
    contrasts = [
        contrast.describe() | {"status": "tested" if name in tested else "refused"}
        for name, contrast in planned.items()
    ]
    refused = pd.DataFrame(
        [(*item, method) for method, each in by_method.items() for item in each.refused.items()],
        columns=described_columns("statistics/refused"),
    )
    write_statistics(job, "contrasts", contrasts)
    write_statistics(
        job, "refused", refused.groupby(["contrast", "reason"], as_index=False).agg(" and ".join)
    )
    write_statistics(
        job, "models", [row for each in by_method.values() for row in each.model_rows()]
    )


def compare_groups(job: Job) -> None:
    by_method, families = comparisons_of(job), list(features_in(job.results, job.settings))
    found = {each.family: by_method[each.method].test(each.values) for each in families}
    tests = concatenate(found, "family", ["contrast", "feature", *RESULT_COLUMNS, *MODEL_COLUMNS])
    if job.settings.statistics.hypotheses:
        tests, hypotheses = evaluate_hypotheses(job, by_method, tests)
    else:
        tests = with_primary(tests, [each.family for each in families if each.is_primary])
        hypotheses = pd.DataFrame()
    write_statistics(job, "tests", tests.sort_values("contrast", kind="stable"))
    write_statistics(job, "hypotheses", hypotheses)


def permute_groups(job: Job) -> None:
    by_method, permutations = comparisons_of(job), job.settings.statistics.permutations
    families = features_in(job.results, job.settings) if permutations else []
    rows = []
    for each in job.progress(families, "families"):
        comparisons = by_method[each.method]
        for contrast in comparisons.contrasts:
            rng = random_stream(job.settings.seed, "permutations", contrast.name)
            found = familywise_p(comparisons, contrast, each.values, permutations, rng)
            rows += [(contrast.name, each.family, feature, p) for feature, p in found.items()]
    write_statistics(
        job, "familywise", pd.DataFrame(rows, columns=described_columns("statistics/familywise"))
    )
