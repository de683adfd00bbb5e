"""Every analysis's figures, and the page that shows them."""

from collections.abc import Iterator
from functools import partial

from dynconn.core.contract import Analysis, Method
from dynconn.core.deferred import deferred_imports
from dynconn.core.steps import FIGURES, RESULTS, ROSTER, SCANS, Outline, Step, courses_of
from dynconn.core.storage.names import figure_files

with deferred_imports():
    from dynconn.analyses.report.drawing import draw_figures, draw_scan
    from dynconn.report.page import write_report


def _is_drawn(analysis: Analysis, figure: str, run: Outline) -> bool:
    return analysis.has_figure(figure, run.settings, run.has)


def _drawing(analysis: Analysis) -> Iterator[Step]:
    name = analysis.name
    if analysis.figures:
        yield Step(
            name=f"draw_{name}",
            about="Draw each figure for the screen and for print, with the table that it shows.",
            run=draw_figures,
            reads=analysis.figure_reads,
            writes=tuple(figure_files(*analysis.figures)),
            writes_when={
                file: partial(_is_drawn, analysis, figure)
                for figure in analysis.figure_needs
                for file in figure_files(figure)
            },
            memory=lambda size: 1500 + 2 * size.input_mb,
        )
    if isinstance(analysis, Method) and analysis.scan_figure:
        yield Step(
            name=f"draw_scan_{name}",
            about="Draw one scan. This runs only when its figure is named.",
            run=draw_scan,
            reads=(*SCANS, ROSTER, courses_of(name)),
            writes=tuple(figure_files(f"{name}/{{scan}}")),
        )


ANALYSIS = Analysis(
    name="report",
    title="Report",
    description="One page with the findings, every figure and every test.",
    when=lambda settings: True,
    steps_for=_drawing,
    steps=(
        Step(
            run=write_report,
            about="Write the page.",
            reads=(RESULTS, FIGURES),
            writes=("report.html",),
            memory=lambda size: 1000 + 2 * size.input_mb,
        ),
    ),
    also_builds=("report.html",),
)
