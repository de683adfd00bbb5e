"""What was understood of the cohort, and what was found in it, in a screenful."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from pandas import DataFrame, Series

from dynconn.core.formatting import count, span
from dynconn.core.study import Study
from dynconn.report.findings import Findings
from dynconn.report.headline import headline, motion
from dynconn.running.terminal.screen import Row, at_most

USUAL_COVARIATES = ("site", "age", "sex", "mean_fd")
#: The roster's columns that have a line of their own, or that dynconn worked out itself.
ELSEWHERE = ("subject", "group", "tr", "missing_share", "borrowed_share")
MAX_LISTED, MAX_LINES = 12, 4


def cohort(study: Study) -> list[Row]:
    scans, metadata = study.table("cohort/scans"), study.metadata("cohort/scans")
    roster, unused = study.roster, metadata.get("unused_columns")
    included, regions = scans[scans["status"] == "included"], study.table("cohort/regions")
    people = count(roster["subject"].nunique(), "subject")
    frames = f"{span(included['frames'], ' to ')} frames"
    layout = str(metadata.get("layout") or "").replace("_", " ")
    return [
        ("Scans", [f"{_tally(scans)}; {people}; {frames}"]),
        ("Groups", [_groups(roster)]),
        ("TR", [_listed(f"{tr:g} s ({n:,})" for tr, n in sorted(Counter(roster["tr"]).items()))]),
        ("Regions", [f"{_tally(regions)}; {_regions(study.regions)}"]),
        ("Layout", [layout] if layout else []),
        ("Covariates", _covariates(study)),
        ("Not used", [_listed(unused)] if unused else []),
        ("Excluded", _excluded(scans, "scan") + _excluded(regions, "region")),
    ]


def closing(study: Study) -> list[Row]:
    scans, regions = study.table("cohort/scans"), study.table("cohort/regions")
    findings = Findings(study)
    reasons = [f"{row.contrast}: {row.reason}" for row in findings.rows("refused").itertuples()]
    return [
        ("Scans", [_tally(scans)]),
        ("Regions", [_tally(regions)]),
        ("Refused", at_most(reasons, MAX_LINES, "statistics/refused.tsv")),
        ("Findings", headline(study)),
        ("Caution", at_most(motion(findings), MAX_LINES, "statistics/balance.tsv")),
    ]


def _tally(table: DataFrame) -> str:
    included = int((table["status"] == "included").sum())
    return f"{included:,} included, {len(table) - included:,} excluded"


def _groups(roster: DataFrame) -> str:
    if roster["group"].isna().all():
        return "none given"
    sizes = roster.groupby(roster["group"].astype(object).fillna("not given"))["subject"]
    return _listed(
        f"{name}: {count(people.nunique(), 'subject')}"
        + (f" in {len(people):,} scans" if not people.is_unique else "")
        for name, people in sizes
    )


def _regions(regions: DataFrame) -> str:
    names, domains = regions["region"].astype(str), regions["domain"].nunique()
    parts = [f"from {names.iloc[0]} to {names.iloc[-1]}"]
    parts += [count(domains, "domain")] if domains else []
    parts += ["with coordinates"] if "x" in regions and regions["x"].notna().any() else []
    return ", ".join(parts)


def _covariates(study: Study) -> list[str]:
    roster, windows = study.roster, [f"windows_{name}" for name in study.settings.declared]
    known = [n for n in roster if n not in (*ELSEWHERE, *windows) and roster[n].notna().any()]
    lines = [_listed(f"{name} ({_values(roster[name])})" for name in known)] if known else []
    unknown = [name for name in USUAL_COVARIATES if name not in known]
    return lines + ([f"not known: {_listed(unknown)}"] if unknown else [])


def _values(column: Series) -> str:
    levels, missing = sorted(map(str, column.dropna().unique())), int(column.isna().sum())
    if column.dtype.kind in "iuf":
        text = span(column, " to ")
    else:
        text = ", ".join(levels) if len(levels) <= MAX_LINES else f"{len(levels):,} levels"
    return text + (f"; missing in {count(missing, 'scan')}" if missing else "")


def _excluded(table: DataFrame, kind: str) -> list[str]:
    """One line a reason."""
    lines = []
    for reason, names in table[table["status"] != "included"].groupby("reason", sort=False)[kind]:
        who = f"{kind} {names.iloc[0]}" if len(names) == 1 else count(len(names), kind)
        lines.append(f"{who}: {reason}")
    return at_most(lines, MAX_LINES, f"cohort/{kind}s.tsv")


def _listed(items: Iterable[Any]) -> str:
    names = [str(item) for item in items]
    more = [f"and {len(names) - MAX_LISTED:,} more"] * (len(names) > MAX_LISTED)
    return ", ".join(names[:MAX_LISTED] + more)
