"""The models of the whole cohort as plain arrays, and their predictions in another cohort.

docs/prediction.md lists the arrays.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from dynconn.analyses.prediction.features import Block, sets_of
from dynconn.analyses.prediction.matrix import CLIP, Scaling
from dynconn.analyses.prediction.models import Models, Predictions
from dynconn.analyses.prediction.targets import Target
from dynconn.core.earlier import stored_results
from dynconn.core.settings.model import Settings
from dynconn.errors import InputError
from dynconn.numerics.arrays import Floats
from dynconn.statistics.design import residualise

PREDICTOR = "prediction/predictor.npz"
FORMAT_VERSION = 1
#: By block: the names of its features, and their scaling.
BlockArrays = dict[str, dict[str, Any]]


def block_arrays(blocks: Iterable[Block]) -> BlockArrays:
    return {b.name: {"features": np.array(b.features, str)} | vars(b.scaling) for b in blocks}


def predictor_arrays(
    blocks: BlockArrays, all_models: Sequence[Models], whitening: Floats, regions: Sequence[str]
) -> dict[str, Any]:
    names = list(blocks)
    sets = sets_of(names)
    outcomes = [
        (models, number, level)
        for models in all_models
        for number, level in enumerate(models.splits.target.outcomes)
    ]
    # NaN marks the adjusted model of a target that has none.
    stacking = np.full((len(outcomes), 2, len(sets), len(blocks)), np.nan)
    intercepts = np.zeros((len(outcomes), len(sets)))
    weights = {b: np.zeros((len(outcomes), 2, len(blocks[b]["mean"])), np.float32) for b in names}
    for place, (models, number, _) in enumerate(outcomes):
        for is_adjusted, whole in models.whole.items():
            for block in names:
                weights[block][place, int(is_adjusted)] = whole.coefficients[block][number]
            for index, (name, members) in enumerate(sets.items()):
                of_block = dict(zip(members, whole.stacking[name][number], strict=True))
                stacking[place, int(is_adjusted), index] = [of_block.get(b, 0) for b in names]
                intercepts[place, index] += whole.intercepts[name][number]
    arrays = {
        "format_version": FORMAT_VERSION,
        "regions": np.array(regions, str),
        "whitening": whitening,
        "clip": CLIP,
        "contrasts": np.array([models.splits.target.contrast for models, _, _ in outcomes], str),
        "levels": np.array([level for _, _, level in outcomes], str),
        "sets": np.array(list(sets), str),
        "blocks": np.array(names, str),
        "stacking": stacking,
        "intercepts": intercepts,
    }
    for block, own in blocks.items():
        arrays[f"{block}/coefficients"] = weights[block]
        arrays |= {f"{block}/{key}": value for key, value in own.items()}
    return arrays


def discovery_predictor(settings: Settings) -> "Predictor | None":
    """None if the discovery run predicted nothing."""
    earlier = stored_results(str(settings.discovery))
    if not earlier.has(PREDICTOR):
        return None
    predictor = Predictor(earlier.array(PREDICTOR), f"{settings.discovery}/{PREDICTOR}")
    return predictor if predictor.blocks else None


@dataclass(frozen=True)
class Predictor:
    arrays: Mapping[str, Any]
    source: str
    """Its file, for messages."""

    def __post_init__(self) -> None:
        if (version := self.arrays.get("format_version")) != FORMAT_VERSION:
            raise InputError(
                f"{self.source} is in format {version}, and this release reads format "
                f"{FORMAT_VERSION}. Update dynconn, or run `prediction` on that cohort again."
            )

    @property
    def blocks(self) -> list[str]:
        return list(map(str, self.arrays["blocks"]))

    @property
    def scalings(self) -> dict[str, Scaling]:
        parts = "mean", "sd", "weight"
        return {b: Scaling(*(self.arrays[f"{b}/{part}"] for part in parts)) for b in self.blocks}

    @property
    def features(self) -> dict[str, list[str]]:
        return {block: self.arrays[f"{block}/features"].tolist() for block in self.blocks}

    def by_block(self, blocks: Iterable[Block]) -> dict[str, Floats]:
        """Each block's predictions: outcomes × raw and adjusted × scans."""
        found = {}
        for block in blocks:
            coefficients = self.arrays[f"{block.name}/coefficients"]
            flat = block.matrix.sum_features(coefficients.reshape(-1, block.matrix.features))
            found[block.name] = flat.reshape(len(coefficients), 2, block.matrix.scans)
        return found

    def predict(self, target: Target, by_block: Mapping[str, Floats]) -> Predictions:
        """For each set whose blocks are all at hand; nothing for a target that it never learnt."""
        stored = list(zip(self.arrays["contrasts"], self.arrays["levels"], strict=True))
        wanted = [(target.contrast, level) for level in target.outcomes]
        if set(wanted) != {each for each in stored if each[0] == target.contrast}:
            return {}
        places, predictions = [stored.index(each) for each in wanted], {}
        for index, (name, members) in enumerate(sets_of(self.blocks).items()):
            if not set(members) <= set(by_block):
                continue
            weights = self.arrays["stacking"][places, :, index]
            parts = [
                weights[..., self.blocks.index(b), None] * by_block[b][places] for b in members
            ]
            scans = np.sum(parts, axis=0)
            raw, adjusted = (target.averaging @ scans[:, version].T for version in (0, 1))
            predictions[name, False] = (raw + self.arrays["intercepts"][places, index]).T
            if np.isfinite(adjusted).all():
                predictions[name, True] = residualise(adjusted, target.covariates(True)).T
        return predictions
