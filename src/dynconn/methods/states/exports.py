"""One scan's large arrays, which are stored only when they are asked for."""

from dynconn.core.job import Job
from dynconn.core.storage.names import file_stem
from dynconn.methods.states.courses import state_windows
from dynconn.methods.states.reconstruction import reconstruct
from dynconn.methods.states.settings import StatesSettings
from dynconn.methods.steps import fitted_model
from dynconn.numerics.connectivity.correlation import windowed_connectivity
from dynconn.numerics.connectivity.windows import window_frames


def store_windows(job: Job) -> None:
    scan, own = job.requested_scan(), job.settings.of(StatesSettings)
    window, taper = window_frames(own.window_seconds, own.taper_seconds, scan.tr)
    edges = windowed_connectivity(scan.values, window, 1, scan.coverage, taper)
    job.results.write_array(f"windows/{file_stem(scan.name)}", edges)


def store_scan_states(job: Job) -> None:
    scan = job.requested_scan()
    window, starts, taper = state_windows(scan, job.settings.of(StatesSettings))
    template = fitted_model(job.results, job.settings.method("states"))["states"]
    states = reconstruct(scan.values, window, starts, template, taper).found.sources
    job.results.write_array(f"states/scans/{file_stem(scan.name)}", states)
