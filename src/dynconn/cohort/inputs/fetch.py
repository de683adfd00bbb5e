"""Downloading a public cohort into the folder ``scans``."""

from pathlib import Path

from dynconn.cohort.inputs.files import exists
from dynconn.cohort.inputs.folders import abide
from dynconn.cohort.inputs.problems import raise_any
from dynconn.cohort.inputs.records import Columns
from dynconn.cohort.inputs.selection import select_by_column, wanted_values
from dynconn.core.settings.model import Settings
from dynconn.errors import InputError, listing


def ensure_fetched(settings: Settings, url: str | None = None) -> None:
    """Download the selected scans that are not there yet; ``url`` is a mirror of ABIDE.

    When all are there, this reads the phenotype file and nothing else.
    """
    if settings.fetch is None:
        return
    if not settings.scans or exists(settings.scans):
        raise InputError("`fetch` downloads into the folder `scans`. Set `scans` to a folder.")
    variant = {key: _chosen(settings, key) for key in abide.VARIANTS}
    folder = Path(settings.scans)
    dataset = folder if folder.name == abide.DATASET else folder / abide.DATASET
    if not exists(dataset / abide.PHENOTYPES):
        _download(dataset, variant, [], url)
    columns = Columns.of(settings)
    published = abide.published_scans(dataset / abide.PHENOTYPES, columns)
    raise_any(columns.problems)
    by_column = {key: own for key, own in settings.select.items() if key not in abide.VARIANTS}
    pipeline, strategy, derivative = variant.values()
    ending = f"_{derivative}.nii.gz" if derivative == "func_preproc" else f"_{derivative}.1D"
    absent = [
        record.name
        for record in select_by_column(published, by_column, columns)
        if not exists(f"{dataset}/{pipeline}/{strategy}/{record.name}{ending}")
    ]
    if absent:
        _download(dataset, variant, absent, url)


def _chosen(settings: Settings, key: str) -> str:
    values = wanted_values(settings.select.get(key, abide.VARIANTS[key][0]))
    if len(values) != 1 or values[0] not in abide.VARIANTS[key]:
        raise InputError(
            f"`select` asks for the {key} {listing(values)}. ABIDE is fetched in one of: "
            f"{listing(abide.VARIANTS[key])}."
        )
    return values[0]


def _download(dataset: Path, variant: dict[str, str], scans: list[str], url: str | None) -> None:
    """Fetch the phenotype file and these scans."""
    from nilearn.datasets import fetch_abide_pcp

    try:
        fetch_abide_pcp(
            data_dir=dataset.parent,
            pipeline=variant["pipeline"],
            band_pass_filtering=variant["strategy"].startswith("filt"),
            global_signal_regression=variant["strategy"].endswith("_global"),
            derivatives=[variant["derivative"]],
            quality_checked=False,
            url=url,
            # nilearn reports on standard output, which Snakemake's --dag and the like write to.
            verbose=0,
            FILE_ID=scans,
        )
    except (OSError, ValueError) as error:
        raise InputError(
            f"ABIDE could not be downloaded into {dataset} ({error}). Check the connection and "
            "the free space, and run again: the files that are complete are kept."
        ) from error
