"""A method's text cites the paper whose recipe its settings follow, and says where they depart."""

import numpy as np
import pandas as pd
import pytest

import dynconn
from dynconn.core.study import Study
from dynconn.report.references import Bibliography
from dynconn.report.text import Typesetter

ALL_FRAMES, SEEDED = "(Liu et al., 2013)", "(Liu and Duyn, 2013)"
FIRST, LATER = "(Cabral et al., 2017)", "(Lord et al., 2019)"


@pytest.fixture(scope="module")
def study():
    rng, scans = np.random.default_rng(0), pd.DataFrame({"scan": list("abc"), "tr": 2.0})
    few = {name: {"count": 2, "restarts": 2} for name in ("caps", "leida")}
    series = {scan: rng.normal(size=(70, 6)) for scan in scans["scan"]}
    return dynconn.analyse(series, scans, analyses=list(few), **few)


@pytest.mark.parametrize(
    ("name", "chosen", "paper", "words", "departs"),
    [
        ("caps", {}, ALL_FRAMES, "all frames, without a seed", False),
        ("caps", {"distance": "euclidean"}, ALL_FRAMES, "Euclidean distance", True),
        ("caps", {"seed": "1"}, SEEDED, "more than 1 SD above", False),
        ("caps", {"seed": "1", "distance": "euclidean"}, SEEDED, "Euclidean distance", True),
        ("leida", {}, LATER, "filtered to 0.01–0.1 Hz", False),
        ("leida", {"band": None}, LATER, "cosine distance", True),
        ("leida", {"distance": "cityblock"}, LATER, "city-block distance", True),
        ("leida", {"band": None, "distance": "cityblock"}, FIRST, "city-block distance", True),
        ("leida", {"band": None, "distance": "euclidean"}, FIRST, "Euclidean distance", True),
    ],
)
def test_the_paper_cited_goes_with_the_settings(study, name, chosen, paper, words, departs):
    settings = type(study.settings).model_validate({name: chosen})
    method = settings.method(name)
    sentences = method.methods_text(Study(study, settings))
    text = Typesetter(Bibliography([method.folder]), {}).plain(" ".join(sentences))
    assert [each for each in (ALL_FRAMES, SEEDED, FIRST, LATER) if each in text] == [paper]
    assert words in text
    assert ("adapted from" in text or "in place of" in text) == departs
