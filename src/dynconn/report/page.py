"""The report: one page that works offline. All text is escaped, so a user's names stay text."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from dynconn.core.blocks import Block
from dynconn.core.formatting import number
from dynconn.core.job import Job
from dynconn.core.study import Study
from dynconn.report import analyses, cohort, flow, group_tests, paper, summary
from dynconn.report.attachments import PAGE_BYTES, encoded, pack, pictures
from dynconn.report.findings import Findings
from dynconn.report.layout import Layout
from dynconn.report.references import Bibliography
from dynconn.report.text import Typesetter

TEMPLATES = Path(__file__).with_name("templates")


@dataclass(frozen=True)
class PageSection:
    name: str
    title: str
    blocks: Sequence[Block] = ()
    description: str = ""
    parts: Sequence["PageSection"] = ()
    """Sections within it, each folded under its title and description."""


def write_report(job: Job) -> None:
    page = render_report(Study(job.results, job.settings))
    job.results.write_file("report.html", page.encode())


def render_report(study: Study) -> str:
    """The HTML of the report, with its figures and tables inside."""
    findings = Findings(study)
    layout = Layout(study, findings.names)
    sections = _sections(study, findings, layout)
    bibliography = Bibliography(analysis.folder for analysis in study.analyses)
    typesetter = Typesetter(bibliography, layout.figure_numbers)
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"number": number, "boxes": flow.boxes}
    environment.filters |= {"typeset": typesetter.html, "plain": typesetter.plain}
    attachments: dict[str, str] = {}
    environment.globals |= {
        "attachments": attachments,
        "pictures": pictures(study, (f"figures/{name}.png" for name in layout.figure_numbers)),
        "bibliography": bibliography,
        "show": lambda block, level: getattr(macros, type(block).__name__)(block, level),
    }
    macros: object = environment.get_template("blocks.html").module
    script = (TEMPLATES / "report.js").read_text(encoding="utf-8")
    render = partial(
        environment.get_template("report.html").render,
        title="dynconn report" + (" (simulated cohort)" if cohort.is_simulated(study) else ""),
        subtitle=cohort.in_brief(study),
        sections=sections,
        script=script,
        script_hash=encoded(hashlib.sha256(script.encode()).digest()),
    )
    # The page is written once without its files, to see how much room it leaves them.
    attachments |= pack(study, layout.files, PAGE_BYTES - len(render().encode()))
    return render()


def _sections(study: Study, findings: Findings, layout: Layout) -> list[PageSection]:
    sections = [
        PageSection("findings", "Findings", layout.place(summary.section(study, findings))),
        PageSection("scorecard", "Scorecard", layout.place(summary.scorecard())),
        PageSection("cohort", "Cohort", layout.place(cohort.section(study, findings))),
        PageSection("tests", "Group tests", layout.place(group_tests.section(study, findings))),
        PageSection(
            "analyses",
            "Analyses",
            parts=[
                PageSection(each.name, each.title, layout.place(blocks), each.description)
                for each, blocks in analyses.sections(findings)
            ],
        ),
        PageSection("paper", "For the paper", layout.place(paper.section(study, findings))),
    ]
    return [section for section in sections if section.blocks or section.parts]
