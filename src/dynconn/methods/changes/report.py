"""What the report says of change points."""

from collections.abc import Iterator

from dynconn.core.blocks import Block, Figure, Notice, Paragraph, Table, cite, code
from dynconn.core.formatting import count, listed, number, percent
from dynconn.core.study import Study
from dynconn.methods.changes.points import END_SECONDS, FINEST_SECONDS
from dynconn.methods.changes.score import REACH, near_seconds
from dynconn.methods.changes.settings import ChangesSettings
from dynconn.methods.changes.whitening import AMPLITUDE_SECONDS, MAX_COMPONENTS, SLOW_SECONDS


def section(study: Study) -> Iterator[Block]:
    if unscored := study.table("changes/metrics")["p"].isna().sum():
        yield Notice(
            f"No change score could be given to {count(unscored, 'scan')}, for lack of frames. "
            f"A shorter {code('changes.window_seconds')} needs fewer."
        )
    yield from map(Notice, findings(study))
    for sentence in results_text(study):
        yield Paragraph(
            f"{sentence} A change point says that the scan is not stationary there, and not why: "
            "drowsiness, motion and the joins between runs all change connectivity too."
        )
    yield Figure("changes")
    yield Table("Change points", "changes/points")


def findings(study: Study) -> Iterator[str]:
    if study.has("changes/seams") and len(seams := study.table("changes/seams")):
        frames = listed([str(frame) for frame in seams["frame"]])
        yield (
            f"Most scans with change points have one after {frames} frames, with no events or "
            "stimulus to explain it. These are likely the seams between joined runs, and no "
            "change within a run. Give each run its own row in the sheet, with its part of the "
            "file in the column `frames`, as in 1-200 and 201-400."
        )


def results_text(study: Study) -> Iterator[str]:
    metrics = study.table("changes/metrics").dropna(subset="p")
    if len(metrics):
        changed = metrics["points"] > 0
        yield (
            f"Connectivity had at least one change point in {number(int(changed.sum()))} of "
            f"{count(len(metrics), 'scan')} ({percent(changed.mean())}), where stationary noise "
            f"gives about {number(100 * study.settings.of(ChangesSettings).level)}%."
        )


def methods_text(study: Study) -> Iterator[str]:
    settings = study.settings.of(ChangesSettings)
    yield (
        f"To find change points, each scan's first and last {END_SECONDS} s were left out and its "
        f"running mean over {SLOW_SECONDS} s was removed. Each region was divided by its running "
        f"SD (σ = {AMPLITUDE_SECONDS} s). The series were then "
        "prewhitened with a first-order autoregression, "
        f"reduced to at most {MAX_COMPONENTS} principal components and whitened, and each frame "
        "was scaled to unit length."
    )
    if study.roster["tr"].min() < FINEST_SECONDS:
        yield f"Faster frames had first been averaged into steps of at least {FINEST_SECONDS} s."
    yield (
        "A frame's change score was the standardised maximum mean discrepancy, with a quadratic "
        "kernel, between the frames before and after it, whose weights fell linearly to zero over "
        f"{number(REACH * settings.window_seconds)} s; pairs of frames within "
        f"{number(near_seconds(settings.window_seconds))} s of each other were left out."
    )
    yield (
        "A peak of the score was a change point where its p-value, against the highest peak in "
        f"each of up to {number(settings.draws)} phase-randomised surrogates of the scan "
        f"{cite('prichard1994')}, was below {number(settings.level)}."
    )
