"""The steps that give the cohort one mask and one set of networks, and describe those."""

from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from dynconn.cohort.images import description
from dynconn.cohort.images.atlases import read_template
from dynconn.cohort.images.extraction import own_source
from dynconn.cohort.images.files import write_image
from dynconn.cohort.images.first_pass import FirstPass, first_pass
from dynconn.cohort.images.group import cohort_coverage, group_networks, template_networks
from dynconn.cohort.images.masks import Mask
from dynconn.cohort.images.networks import stored_networks
from dynconn.cohort.images.quality import ImageRecord, quality_table
from dynconn.cohort.images.spaces import check_one_space, declared_space
from dynconn.cohort.images.spectra import BAND_CENTRES, low_frequency_share, white_noise_spectrum
from dynconn.core.job import Job
from dynconn.core.storage.batches import read_batch
from dynconn.core.storage.names import file_stem
from dynconn.core.storage.tables import as_described
from dynconn.errors import InputError
from dynconn.numerics.arrays import Floats


def survey_image(job: Job) -> None:
    source, settings, stem = own_source(job), job.settings, file_stem(job.scan)
    found = FirstPass(ImageRecord(fault=f"{source.path} is no image."))
    if source.is_image or source.fault:
        found = first_pass(source, settings.images, settings.cleaning)
    fields = {
        "record": asdict(found.record),
        "coverage": found.coverage and asdict(found.coverage),
        "space": declared_space(source.path) if source.is_image else None,
    }
    job.results.write_batch("networks/coverage", stem, [(job.scan, fields)])
    reduced = np.empty(0) if found.reduced is None else found.reduced
    job.results.write_array(f"work/networks/reduced/{stem}", reduced)


def make_mask(job: Job) -> None:
    images, records, spaces = job.settings.images, {}, dict[str, str]()
    for scan, fields in job.results.batches("networks/coverage"):
        records[scan] = ImageRecord.from_fields(fields["record"])
        spaces |= {str(fields["space"]): f"Scan {scan}"} if fields["space"] else {}
    if not images.space:
        check_one_space(spaces)
    quality = quality_table(records, job.settings.cleaning)
    if not records:
        raise InputError("`images.components` needs 4-D images, and the scans are regional series.")
    if not quality["passed"].any():
        first = quality.iloc[0]
        raise InputError(f"No scan passes quality control. Scan {first['scan']}: {first['reason']}")
    passed = quality["scan"][quality["passed"]].tolist()
    cohort = cohort_coverage(lambda: (_coverage_of(job, scan) for scan in passed))
    if images.reference:
        # A reference that does not fit should stop the run before the long work.
        reference = read_template(images.reference, images.reference_labels)
        reference.check_fits(cohort.geometry, images.min_overlap)
    fields = asdict(cohort) | {"scans": passed}
    job.results.write_batch("networks/cohort", "mask", [("mask", fields)])


def find_networks(job: Job) -> None:
    images, results = job.settings.images, job.results
    ((_, fields),) = results.batches("networks/cohort", {"mask"})
    cohort = Mask.from_fields(fields)
    facts: dict[str, Any] = {"scans": len(fields["scans"])}
    if images.components:

        def reduced(scan: str) -> tuple[Mask, Floats]:
            rows = results.array(f"work/networks/reduced/{file_stem(scan)}")
            return _coverage_of(job, scan), rows

        sheet = job.sheet("subject")
        subjects = {scan: sheet[scan]["subject"] for scan in fields["scans"].tolist()}
        networks, found = group_networks(cohort, reduced, subjects, images, job.settings.seed)
        facts |= {"start_stability": found.start_stability, "half_stability": found.half_stability}
    else:
        networks = template_networks(cohort, images)
    # The facts get their own file, so that adding a scan does not extract all the others again.
    fields = vars(networks) | {"geometry": asdict(networks.geometry)}
    results.write_batch("networks/cohort", "networks", [("networks", fields)])
    results.write_batch("networks/cohort", "fit", [("fit", facts)])
    write_image(results, "networks/maps", networks.geometry, networks.maps, networks.names)
    write_image(results, "networks/mask", networks.geometry, networks.mask[None], ["mask"])


def describe_networks(job: Job) -> None:
    images, results = job.settings.images, job.results
    networks = stored_networks(results)
    ((_, fit),) = results.batches("networks/cohort", {"fit"})
    numbers = np.arange(1, len(networks.names) + 1)
    spectra, white_noise = _mean_spectra(job, len(numbers))
    grey, grey_in_mask = description.grey_matter(networks)
    labels = description.peaks(networks).assign(
        index=numbers,
        start_stability=fit.get("start_stability", np.nan),
        half_stability=fit.get("half_stability", np.nan),
        low_frequency_share=low_frequency_share(spectra),
        grey_matter=grey,
        match=None,
        match_r=np.nan,
        match_domain=None,
    )
    if images.reference:
        matches = description.best_matches(networks, images.reference, images.reference_labels)
        labels[matches.columns] = matches
    if images.components:
        labels["name"] = [f"IC {number}" for number in numbers]
        labels["domain"] = labels["match_domain"].where(labels["match_r"] >= description.DOMAIN_R)
    else:
        labels["name"] = networks.names
        labels["domain"] = read_template(str(images.template), images.labels).domains
    results.write_table(
        "networks/labels",
        as_described("networks/labels", [labels]),
        scans=int(fit["scans"]),
        mask_size=int(networks.mask.sum()),
        chance={"low_frequency_share": white_noise, "grey_matter": grey_in_mask},
    )
    places = pd.MultiIndex.from_product(
        [numbers, BAND_CENTRES.round(3)], names=["index", "frequency"]
    )
    power = pd.Series(spectra.ravel(), places, name="power")
    results.write_table("networks/spectra", power[power > 0].reset_index())


def _coverage_of(job: Job, scan: str) -> Mask:
    with job.results.open(f"work/networks/coverage/{file_stem(scan)}.zip") as file:
        ((_, fields),) = read_batch(file)
    return Mask.from_fields(fields["coverage"])


def _mean_spectra(job: Job, count: int) -> tuple[Floats, float | None]:
    """The mean over the scans that pass, and the share of low frequencies in white noise."""
    quality = job.results.table("cohort/quality")
    total, scans, white_noise = np.zeros((count, len(BAND_CENTRES))), np.zeros((count, 1)), []
    for _, fields in job.results.batches("images", set(quality["scan"][quality["reason"].isna()])):
        if (spectra := fields["spectra"]) is not None:
            total += np.nan_to_num(spectra)
            scans += np.isfinite(spectra[:, :1])
            white_noise.append(low_frequency_share(white_noise_spectrum(fields["tr"])))
    chance = float(np.mean(white_noise)) if white_noise else None
    return total / np.where(scans > 0, scans, np.nan), chance
