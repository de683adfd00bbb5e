"""The steps that save any analysis's figures."""

import gc

from dynconn.core.job import Job
from dynconn.core.look import styled
from dynconn.core.storage.names import file_stem
from dynconn.core.study import Study
from dynconn.figures.saving import save_figure
from dynconn.methods.steps import courses_of


def draw_figures(job: Job) -> None:
    study, analysis = Study(job.results, job.settings), job.settings.declared[job.owner]
    # Matplotlib makes so many objects that collecting garbage once a figure saves a tenth.
    gc.disable()
    for name, draw in analysis.figures.items():
        if analysis.has_figure(name, job.settings, study.has):
            with styled():
                save_figure(job.results, study, name, draw(study))
            gc.collect(0)
    gc.enable()


def draw_scan(job: Job) -> None:
    scan, draw = job.requested_scan(), job.method.scan_figure
    ((_, courses),) = courses_of(job.results, job.analysis, only={scan.name})
    assert draw
    with styled():
        figure = draw(scan, courses, job.settings)
    study = Study(job.results, job.settings)
    save_figure(job.results, study, f"{job.analysis}/{file_stem(scan.name)}", figure)
