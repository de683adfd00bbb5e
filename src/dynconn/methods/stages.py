"""The steps that every method has. Like a declaration, this imports no NumPy."""

from collections.abc import Iterator

from dynconn.core.contract import Method
from dynconn.core.deferred import deferred_imports
from dynconn.core.plugins import DESCRIPTION
from dynconn.core.steps import SCANS, SELECTION, Step, courses_of, model_of

with deferred_imports():
    from dynconn.methods.steps import fit, measure, transform


def stages_of(method: Method) -> Iterator[Step]:
    name = method.name
    model = (model_of(name),) if method.fit else ()
    if method.fit:
        yield Step(
            name=f"fit_{name}",
            about="Fit the model to the cohort, or take it from an earlier run.",
            run=fit,
            reads=(*SCANS, *method.fit_reads),
            writes=model,
            memory=method.fit_memory,
            minutes=lambda size: 30 + 0.2 * size.input_mb,
        )
    yield Step(
        name=f"transform_{name}",
        about="Turn each scan into values over time.",
        run=transform,
        reads=(*SCANS, *model),
        writes=(courses_of(name),),
        memory=method.transform_memory,
        minutes=lambda size: 10 + 0.2 * size.input_mb,
    )
    yield Step(
        name=f"measure_{name}",
        about="Publish the method's tables.",
        run=measure,
        reads=(SELECTION, *model, courses_of(name)),
        writes=(*method.tables, *[f"{name}/{DESCRIPTION}"] * method.is_plugin),
        memory=lambda size: 1000 + 4 * size.input_mb,
    )
