"""What every method goes through: fit, transform and measure."""

from collections.abc import Container, Iterator

from dynconn.core.contract import Courses, Method, Model
from dynconn.core.earlier import earlier_results
from dynconn.core.job import Job
from dynconn.core.plugins import DESCRIPTION, describe_plugin
from dynconn.core.storage.results import Results


def fitted_model(results: Results, method: Method) -> Model:
    """The model that transformed the scans; empty for a method that fits nothing."""
    return dict(results.batches(f"{method.name}/model")).get("model", {})


def published_model(results: Results, method: Method) -> Model:
    """The model in a run's result files, with whatever its tables added, such as thresholds."""
    return method.read_model(results) if method.read_model else {}


def courses_of(
    results: Results, method: str, only: Container[str] | None = None
) -> Iterator[tuple[str, Courses]]:
    return results.batches(f"{method}/courses", only)


def fit(job: Job) -> None:
    method = job.method
    assert method.fit
    if earlier := earlier_results(job.settings.discovery, method):
        model = published_model(earlier, method)
    else:
        model = method.fit_step(job) if method.fit_step else method.fit(job.scans, job.settings)
    job.results.write_batch(f"{job.analysis}/model", "model", [("model", model)])


def transform(job: Job) -> None:
    method, model = job.method, fitted_model(job.results, job.method)
    job.analyse_scans(f"{method.name}/courses", lambda s: method.transform(s, model, job.settings))


def measure(job: Job) -> None:
    import pandas as pd

    method, results, settings = job.method, job.results, job.settings
    model = fitted_model(results, method)
    if method.write:
        method.write(results, lambda: courses_of(results, method.name), model, settings)
    else:
        scans = courses_of(results, method.name)
        rows = [{"scan": name, **method.summarise(own, model, settings)} for name, own in scans]
        results.write_table(method.summary_family.table, pd.DataFrame(rows).sort_values("scan"))
    if method.is_plugin:
        results.write_metadata(f"{method.name}/{DESCRIPTION}", describe_plugin(method))
