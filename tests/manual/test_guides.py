"""What the guides tell a reader to type must work."""

import re
import runpy
import shutil

import numpy as np
import pandas as pd
import pytest
import yaml
from made_up_abide import write_download
from manual_pages import REPOSITORY, blocks, run_in, save_named

from dynconn.core.settings.loading import load_settings

GUIDES = sorted(f"docs/guides/{path.name}" for path in REPOSITORY.glob("docs/guides/*.md"))
CONFIGS = [
    pytest.param(page, block, id=f"{page}-{number}")
    for page in ["README.md", "config/README.md", "docs/choosing.md", "docs/tutorial.md", *GUIDES]
    for number, block in enumerate(blocks(page, "yaml"))
]
OWN_METHOD = "docs/guides/own-method.md"


@pytest.fixture(scope="module")
def study_folder(tmp_path_factory):
    """Holds the plugin that the guide writes."""
    folder = tmp_path_factory.mktemp("guides")
    for block in blocks(OWN_METHOD, "python"):
        save_named(block, folder)
    return folder


@pytest.mark.parametrize(("page", "block"), CONFIGS)
def test_every_config_loads(page, block, study_folder, monkeypatch):
    monkeypatch.chdir(study_folder)
    # A page's later blocks add to its first.
    config = yaml.safe_load(blocks(page, "yaml")[0]) | yaml.safe_load(block)
    config.pop("discovery", None)  # It names the results of the reader's earlier run.
    assert load_settings(config).model_fields_set >= set(config)


def test_the_guide_for_gift_users_has_the_presets_settings():
    preset = yaml.safe_load((REPOSITORY / "config/presets/gift.yaml").read_text("utf-8"))
    assert preset.items() <= yaml.safe_load(blocks("docs/guides/gift.md", "yaml")[0]).items()


def test_the_guides_plugin_passes_its_check(study_folder):
    (command,) = blocks(OWN_METHOD, "sh")
    run_in(study_folder, "sh", "-ec", command)


def test_the_guides_figure_and_text_can_be_added(study_folder, tmp_path):
    shutil.copytree(study_folder / "swing", tmp_path / "swing")
    declaration = tmp_path / "swing/__init__.py"
    imports = "from .report import section, swing_by_group\n    from .measures"
    fields = 'figures={"swing_by_group": swing_by_group}, section=section, name='
    text = declaration.read_text("utf-8").replace("from .measures", imports)
    declaration.write_text(text.replace("name=", fields), encoding="utf-8")
    (command,) = blocks(OWN_METHOD, "sh")
    run_in(tmp_path, "sh", "-ec", command)


def test_abide_is_laid_out_for_the_benchmarks(tmp_path):
    write_download(tmp_path / "download", range(50001, 50009), 60, sites=("NYU", "Yale"))
    dead = tmp_path / "download/ABIDE_pcp/cpac/filt_global/NYU_0050001_rois_cc200.1D"
    np.savetxt(dead, np.loadtxt(dead) * (np.arange(60) > 0))
    prepare = runpy.run_path(str(REPOSITORY / "benchmarks/prepare_abide.py"))["prepare"]
    prepare(tmp_path)

    assert len(pd.read_table(tmp_path / "abide/nyu.tsv")) == 4
    for cohort, load, shape in (
        ("abide", np.loadtxt, (8, 70, 60)),
        ("abide53", np.load, (7, 70, 53)),
    ):
        paths = pd.read_table(tmp_path / cohort / "scans.tsv")["path"]
        assert np.shape([load(tmp_path / cohort / path) for path in paths]) == shape
    assert np.load(tmp_path / "expected/template53.npy").shape == (15, 53 * 52 // 2)
    with pytest.raises(SystemExit, match="already exists"):
        prepare(tmp_path)


def test_no_table_loses_the_end_of_a_row():
    """An unescaped | begins a further cell, which Markdown drops without a warning."""
    for page in [REPOSITORY / "README.md", *REPOSITORY.glob("docs/**/*.md")]:
        for table in re.findall(r"(?:^\|.*\n)+", page.read_text("utf-8"), re.M):
            cells = {row: len(re.findall(r"(?<!\\)\|", row)) for row in table.splitlines()}
            header, *_ = cells.values()
            assert [row for row, count in cells.items() if count != header] == [], page.name
