"""The cohort: who was analysed, who was not and why, and how the scans were prepared."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePath

import pandas as pd

from dynconn.core.blocks import (
    Block,
    Bullets,
    Figure,
    Folded,
    Heading,
    Notice,
    Paragraph,
    Table,
    cite,
    link,
)
from dynconn.core.formatting import count, decimals, listed, mean_and_sd, number, percent, span
from dynconn.core.study import Study
from dynconn.report.findings import Findings
from dynconn.report.flow import commonest_reasons, exclusion_flow, sample
from dynconn.report.names import TABLE_ONE, variable_name

NAMED_SCANS = 3


def is_simulated(study: Study) -> bool:
    return study.settings.scans is None


def in_brief(study: Study) -> str:
    return f"{sample(study.roster)} in {count(len(study.regions), 'region')}."


def notices(study: Study) -> Iterator[Block]:
    scans, regions = (_with_status(study, name, "excluded") for name in ("scans", "regions"))
    if len(scans) or len(regions):
        named = f" ({listed(scans['scan'])})" if 0 < len(scans) <= NAMED_SCANS else ""
        gone = [count(len(scans), "scan") + named] * bool(len(scans))
        gone += [count(len(regions), "region")] * bool(len(regions))
        yield Notice(f"Excluded: {listed(gone)}. {link('exclusions', 'See why.')}")
    yield from map(Notice, _matching(study))


def section(study: Study, findings: Findings) -> Iterator[Block]:
    if study.has("cohort/table_one"):
        title = "Table 1. The subjects analysed. Values are mean (standard deviation) or n (%)."
        yield Table(title, "cohort/table_one", _table_one(study.table("cohort/table_one")))
    scans, regions = (_with_status(study, name, "excluded") for name in ("scans", "regions"))
    left_out = findings.rows("models", kind="subject")
    yield Heading("Exclusions", "exclusions")
    if len(scans) or len(left_out):
        yield exclusion_flow(study, findings)
    else:
        yield Paragraph("Every scan was included." if len(regions) else "Nothing was excluded.")
    yield Table("Excluded scans", "cohort/scans", scans, ["scan", "group", "site", "reason"])
    yield Table("Excluded regions", "cohort/regions", regions, ["region", "domain", "reason"])
    subjects = left_out.drop_duplicates(["contrast", "name"]).rename(columns={"name": "subject"})
    title = "Subjects who are not in a contrast's model"
    yield Table(title, "statistics/models", subjects, ["contrast", "subject", "reason"])
    included = _with_status(study, "scans", "included").drop(columns="status")
    yield Folded(
        "The included scans",
        [Figure("cohort"), Table("Included scans", "cohort/scans", included)],
    )
    if study.has("cohort/quality"):
        figure, table = Figure("quality"), Table("Quality", "cohort/quality")
        yield Folded("Cleaning and quality", [Bullets(list(_cleaning(study))), figure, table])
    yield Folded("Are the groups alike?", list(_balance(findings)))


def _balance(findings: Findings) -> Iterator[Table]:
    for contrast in findings.contrasts:
        if len(rows := findings.rows("balance", contrast=contrast.contrast)):
            rows = rows.drop_duplicates(["covariate", "level"])
            columns = {
                "covariate": "covariate",
                "level": "category",
                "patients": contrast.cell(contrast.level),
                "controls": contrast.cell(contrast.reference),
                "standardised_difference": "difference in SDs",
                "p": "p",
            }
            title = f"Means of the covariates, or shares of a category: {contrast.title}"
            if contrast.is_within:
                title += f". Means are of all scans, and p rests on {findings.sample(contrast)}."
            named = rows.assign(covariate=rows["covariate"].map(variable_name))
            yield Table(title, "statistics/balance", named, columns)


def methods_text(study: Study) -> Iterator[str]:
    roster, settings = study.roster, study.settings
    kind = "simulated " if is_simulated(study) else ""
    yield (
        f"We analysed {kind}functional magnetic resonance imaging data: {sample(roster)}, in "
        f"{count(len(study.regions), 'region')}, with a repetition time of "
        f"{span(roster['tr'], ' to ')} s (Table 1)."
    )
    for table, noun in (("scans", "scan"), ("regions", "region")):
        if len(gone := _with_status(study, table, "excluded")):
            reasons = "; ".join(commonest_reasons(gone["reason"], noun))
            total = len(study.table(f"cohort/{table}"))
            yield f"Of {count(total, noun)}, we had excluded {number(len(gone))} ({reasons})."
    if study.has("cohort/quality"):
        yield from _extraction(study)
    elif settings.scans:
        yield "The regional series were taken as they were, with no further cleaning."
    scans = _with_status(study, "scans", "included")
    if (missing := scans["missing_frames"] / scans["frames"]).any():
        yield (
            f"In {count((missing > 0).sum(), 'scan')}, frames were censored or missing (at most "
            f"{percent(missing.max())}). They kept their place in time, and a window was used if "
            f"at least {percent(settings.cohort.window_coverage)} of its frames, and at least "
            "five, were present."
        )
    yield from _matching(study)


def _with_status(study: Study, table: str, status: str) -> pd.DataFrame:
    rows = study.table(f"cohort/{table}")
    return rows[rows["status"] == status]


def _matching(study: Study) -> Iterator[str]:
    metadata, column = study.metadata("cohort/scans"), variable_name(study.settings.cohort.match_on)
    if cut := metadata.get("common_length"):
        yield (
            f"Scan length explained {percent(cut['share'])} of the variance of {column}, so longer "
            f"scans were cut to their first {count(cut['frames'], 'frame')}."
        )
    if gaps := metadata.get("borrowed_gaps"):
        yield (
            f"Censoring differed with {column}, so the gaps of more censored scans were copied "
            f"into {count(gaps['scans'], 'scan')} ({count(gaps['frames'], 'frame')} in all), until "
            "censoring was alike."
        )


def _table_one(described: pd.DataFrame) -> pd.DataFrame:
    """One column a group, as a paper prints it."""
    sizes = described[described["variable"] == "subjects"].set_index("group")["n"]
    lines: dict[str, dict[str, str]] = defaultdict(dict)
    if not described.loc[described["variable"] == "missing_share", "mean"].any():
        described = described[described["variable"] != "missing_share"]
    for row in described.itertuples():
        label = TABLE_ONE.get(row.variable, row.variable)
        if pd.notna(row.level):
            label += f": {row.level}"
            cell = f"{number(row.count)} ({decimals(row.percent, 0)}%)" if row.n else "n/a"
        elif pd.notna(row.count):
            cell = number(row.count)
        else:
            cell = "{} ({})".format(*mean_and_sd(row.mean, row.sd)) if row.n else "n/a"
        known = f" of {number(row.n)} known" if 0 < row.n < sizes[row.group] else ""
        lines[label][f"{row.group} (n = {number(sizes[row.group])})"] = cell + known
    return pd.DataFrame([{"Variable": label} | cells for label, cells in lines.items()])


def _cleaning(study: Study) -> Iterator[str]:
    for applied, scans in study.table("cohort/quality")["cleaning"].value_counts().items():
        yield f"Cleaning of {count(scans, 'scan')}: {applied}."


def _extraction(study: Study) -> Iterator[str]:
    images, limits = study.settings.images, study.settings.cleaning
    quality = study.table("cohort/quality").dropna(axis="columns", how="all")
    if images.template and not images.components:
        yield (
            "Network time courses came from constrained independent component analysis "
            f"{cite('du2013', 'du2020')} with the template {PurePath(images.template).name}."
        )
    elif images.atlas and not images.components:
        yield f"Regional series were means over the atlas {PurePath(images.atlas).name}."
    yield from _cleaning(study)
    if "max_translation" in quality and limits.max_translation:
        yield f"Scans that moved over {number(limits.max_translation)} mm were excluded."
    if "max_rotation" in quality and limits.max_rotation:
        yield f"Scans that turned over {number(limits.max_rotation)}° were excluded."
    if "mask_whole" in quality:
        yield (
            f"A scan's mask had to correlate with the group's by {limits.min_mask_top} at the top, "
            f"{limits.min_mask_bottom} at the bottom and {limits.min_mask_whole} overall."
        )
