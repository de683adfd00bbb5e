"""The report's section and methods text on how the event scores move with the settings."""

from collections.abc import Iterator

from dynconn.core.blocks import Block, Figure, Folded, Table
from dynconn.core.formatting import listed
from dynconn.core.study import Study
from dynconn.methods.thermodynamics.events.report import at_main_quantile, with_score_labels
from dynconn.methods.thermodynamics.sensitivity.settings import SensitivitySettings

SETTINGS = ["group", "window_frames", "threshold", "alpha"]


def section(study: Study) -> Iterator[Block]:
    yield Figure("sensitivity")
    swept = at_main_quantile(study, "sensitivity/summary").query("series == 'observed'")
    columns = [*SETTINGS, "score", "auroc", "ap", "chance_ap", "mcc"]
    scores = Table("Medians of the scans", "sensitivity/summary", with_score_labels(swept), columns)
    yield Folded("Scores by group and setting", [scores])
    alignment = Table("Correlation of the changes in entropy", "sensitivity/alignment_summary")
    yield Folded("Alignment with von Neumann entropy", [alignment])


def methods_text(study: Study) -> Iterator[str]:
    tried = study.settings.of(SensitivitySettings)
    others = [f"windows of {listed(tried.windows)} frames"] * bool(tried.windows)
    others += [f"thresholds of {listed(tried.thresholds)}"] * bool(tried.thresholds)
    others += [f"{listed(tried.alphas)} eigenvalues in the entropy"]
    yield f"Events were scored again with {', and with '.join(others)}."
