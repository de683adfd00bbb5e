"""The tables of a method with one state at a time, and the description of its stored model."""

from typing import Any

import numpy as np
import pandas as pd

from dynconn.core.anatomy import shares_at_ends
from dynconn.core.contract import CourseStream, Model
from dynconn.core.scans.loading import read_selection
from dynconn.core.settings.model import Settings
from dynconn.core.storage.files import FORMAT_VERSION, require_known_format
from dynconn.core.storage.results import Results
from dynconn.core.storage.scan_tables import scan_table
from dynconn.core.storage.tables import numbered, stack_scans
from dynconn.methods.sequences.declaration import Sequenced
from dynconn.methods.sequences.measures import sequence_of
from dynconn.methods.sequences.stability import AGREEMENTS, CURVE

#: A scan with this share of its time in one state counts as nearly always in it.
NEARLY_ALWAYS = 0.9


def write_sequences(
    names: Sequenced, results: Results, courses: CourseStream, model: Model
) -> None:
    """Write the labels, the measures of their sequences, and how stable the states are.

    A method adds columns of its own through the ``metrics`` of its time courses.
    """
    labels, rows = {}, {}
    for scan, found in courses():
        sequence, own = sequence_of(found), found.get("metrics", {})
        labels[scan] = {names.step: sequence.frames.astype(np.int32), "state": sequence.states + 1}
        visits = *sequence.fractions(), *sequence.dwell_times(), sequence.transition_rate()
        rows[scan] = {"metrics": [*visits, *own.values()], "moves": sequence.transition_matrix()}
    shares, dwells = numbered("fraction", sequence.count), numbered("dwell", sequence.count)
    moves = [f"from_{a + 1}_to_{b + 1}" for a, b in np.ndindex(sequence.count, sequence.count)]
    measured = scan_table(rows.items, "metrics", [*shares, *dwells, "transitions", *own])
    transitions = scan_table(rows.items, "moves", moves)
    fractions = measured[shares].to_numpy()
    steps = np.array([len(labels[scan]["state"]) for scan in measured["scan"]])
    stability = {
        "state": np.arange(sequence.count) + 1,
        "fraction": steps @ fractions / steps.sum(),
        "visited_by": (fractions > 0).mean(axis=0),
    } | {name: model.get(name, np.nan) for name in AGREEMENTS}
    stability |= shares_at_ends((each["state"] - 1 for each in labels.values()), sequence.count)
    curve = pd.DataFrame(model.get("count_curve", []), columns=list(CURVE), dtype=float)
    results.write_table(names.result("metrics"), measured)
    results.write_table(names.result("labels"), stack_scans(dict(sorted(labels.items()))))
    results.write_table(names.result("transitions"), transitions)
    results.write_table(names.result("count_curve"), curve.astype({"count": int}))
    results.write_table(
        names.result("stability"),
        pd.DataFrame(stability),
        fitted_steps=int(model.get("fitted_steps", 0)) or None,
        steps=round(steps @ fractions.sum(axis=1)),
        always_in_one_state=float((fractions.max(axis=1) == 1).mean()),
        nearly_always_in_one_state=float((fractions.max(axis=1) >= NEARLY_ALWAYS).mean()),
    )


def write_centroids(
    names: Sequenced, results: Results, courses: CourseStream, model: Model, settings: Settings
) -> None:
    """All the results of a method whose model is k-means."""
    write_sequences(names, results, courses, model)
    results.write_array(names.result("centroids"), model["centroids"])
    columns = {"regions": "`regions`", "edges": "edges, the upper triangle of `regions` row by row"}
    about = f"The centroids are states × {columns[names.made_of]}. Unit: {names.unit(settings)}."
    describe_model(names, results, settings, about)


def read_centroids(names: Sequenced, results: Results) -> Model:
    centroids = {"centroids": results.array(names.result("centroids"))}
    # The first release stored the discrete states' centroids without a description.
    is_described = results.has(names.result("model.json"))
    return read_quality(names, results) | centroids if is_described else centroids


def describe_model(
    names: Sequenced, results: Results, settings: Settings, description: str, **metadata: Any
) -> None:
    """Write the JSON file that goes with a model's arrays."""
    results.write_metadata(
        names.result("model"),
        {"format_version": FORMAT_VERSION, "description": description, **metadata}
        | {"fitted_under": {name: settings.value_of(name) for name in names.model_settings}}
        | {"regions": read_selection(results).regions},
    )


def read_quality(names: Sequenced, results: Results) -> Model:
    """How a stored model's fit went. A model in a later format is refused."""
    require_known_format(results.metadata(names.result("model")), names.result("model.json"))
    stability, curve = (results.table(names.result(name)) for name in ("stability", "count_curve"))
    agreements = {name: stability[name].to_numpy(float) for name in AGREEMENTS}
    steps = results.metadata(names.result("stability"))["fitted_steps"] or 0
    return agreements | {"count_curve": curve.to_numpy(float), "fitted_steps": steps}
