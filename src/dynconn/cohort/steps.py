"""From the users' files to a checked cohort."""

from dataclasses import replace

import pandas as pd

from dynconn.cohort.check import CohortCheck
from dynconn.cohort.inputs.labels import Label, read_labels
from dynconn.cohort.inputs.scan import Scan, Source
from dynconn.cohort.survey import read_surveys
from dynconn.cohort.table_one import table_one
from dynconn.core.earlier import EarlierModel, discovered_model
from dynconn.core.job import Job
from dynconn.core.settings.images import ImagesSettings
from dynconn.core.settings.model import Settings
from dynconn.core.steps import ROSTER, SELECTION
from dynconn.core.storage.results import Results


def check_cohort(job: Job) -> None:
    results, settings = job.results, job.settings
    scans = [Scan(source=Source(**row.pop("source")), **row) for row in job.sheet().values()]
    failed, dropped = {}, {scan.name: scan.source.dropped_frames for scan in scans}
    if results.has("cohort/quality"):
        quality = results.table("cohort/quality").set_index("scan")
        failed = quality["reason"].dropna().to_dict()
        dropped |= quality["dropped_frames"].dropna().astype(int).to_dict()
        motion = quality["mean_fd"].dropna()
        scans = [replace(s, mean_fd=motion.get(s.name)) if s.mean_fd is None else s for s in scans]
    surveys, labels = read_surveys(results), cohort_labels(results, settings.images)

    check = CohortCheck(scans, surveys, settings, failed, earlier_model(settings), dropped)
    cohort = check.run(labels)

    results.write_table("cohort/scans", cohort.scans, **cohort.metadata)
    columns, kept = cohort.selection.columns, cohort.selection.kept
    results.write_table("cohort/regions", cohort.regions, atlas_columns=columns, kept=kept)
    results.write_table(ROSTER, cohort.roster.reset_index())
    results.write_table("cohort/table_one", describe_groups(cohort.roster, scans, settings))
    results.write_metadata(SELECTION, vars(cohort.selection))


def cohort_labels(results: Results, images: ImagesSettings) -> list[Label]:
    """The user's table of labels or, without one, that of the group ICA's components."""
    if images.labels:
        return read_labels(images.labels)
    if images.components and results.has("networks/labels"):
        return read_labels(results.location("networks/labels.tsv"))
    return []


def describe_groups(roster: pd.DataFrame, scans: list[Scan], settings: Settings) -> pd.DataFrame:
    """The groups as they were scanned, so without borrowed gaps."""
    named = sorted({name for scan in scans for name in scan.extra} - {settings.statistics.cluster})
    own = (roster["missing_share"] - roster["borrowed_share"]).round(12)
    return table_one(roster.assign(missing_share=own), named, settings.statistics.levels)


def earlier_model(settings: Settings) -> EarlierModel | None:
    if settings.discovery:
        return discovered_model(settings.discovery)
    for method in settings.declared_methods.values():
        if method.given_model and method.is_given(settings):
            return method.given_model(settings)
    return None
