import subprocess
import sys
import warnings
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from figure_faults import written_on
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from PIL import Image

from dynconn.figures import style
from dynconn.figures.cells import draw_connectograms
from dynconn.figures.marks import spread
from dynconn.figures.rendering import render


def test_importing_the_figures_leaves_matplotlib_as_it_was():
    script = (
        "import matplotlib; before = matplotlib.rcParams.copy();"
        "import dynconn.figures.states, dynconn.figures.effects;"
        "assert not [k for k in before if k != 'backend' and before[k] != matplotlib.rcParams[k]]"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("count", [2, 11, 14, 15, 60])
def test_no_colour_repeats(count):
    assert len(set(style.colours(map(str, range(count))).values())) == count


@pytest.mark.parametrize("seed", range(20))
def test_spread_labels_keep_their_order_their_distance_and_their_ends(seed):
    rng = np.random.default_rng(seed)
    places = np.sort(100 * rng.beta(0.3, 0.3, rng.integers(1, 11)))
    moved = spread(places, 10, 0, 100)
    assert (np.diff(moved) > 10 - 1e-9).all() and moved[0] >= 0 and moved[-1] <= 100 + 1e-9
    assert np.allclose(spread(moved, 10, 0, 100), moved)


def test_long_names_that_differ_at_their_ends_stay_apart():
    names = [style.wrap("autism spectrum disorder " * 9 + end, 20) for end in ("one", "two")]
    assert names[0] != names[1]
    assert [len(line) <= 20 for line in names[0].split("\n")] == [True, True]


def test_a_regions_name_keeps_both_of_its_ends():
    assert style.shorten("Temporal_Pole_Sup_L 182", 18) == "Temporal_…up_L 182"


def test_chinese_japanese_and_korean_names_use_an_installed_font():
    if "Noto Sans CJK SC" not in fontManager.get_font_names():
        pytest.skip("Noto Sans CJK is not installed.")
    with warnings.catch_warnings(action="error"), style.styled():
        figure, axes = style.new_figure(width=style.HALF_WIDTH)
        axes[0, 0].set_xticks([0, 1, 2], ["对照组", "かんじゃ", "환자"])
        files = render(figure)
    assert b"NotoSansCJK" in files[".pdf"]


def test_the_png_has_matplotlibs_own_pixels_and_a_notice_says_why():
    with style.styled():
        figure, ((ax,),) = style.new_figure()
        ax.imshow(np.random.default_rng(0).normal(size=(9, 30)))
        picture, own = Image.open(BytesIO(render(figure)[".png"])), BytesIO()
        figure.savefig(own, dpi=200)
    assert np.array_equal(picture, Image.open(own).convert("RGB"))
    assert round(picture.info["dpi"][0]) == 200 and "Comment" not in picture.info
    notice = render(style.notice("No edge has |t| ≥ 3."))[".png"]
    assert Image.open(BytesIO(notice)).info["Comment"] == "No edge has |t| ≥ 3."


def test_measuring_each_axis_once_puts_all_text_where_matplotlib_does():
    def places(is_measured_once):
        with style.styled():
            figure, axes = style.new_figure(2, 2, sharex=True)
            axes[0, 0].plot([0, 3], [-1e4, 2e13])
            axes[1, 0].set(xlabel="Time", ylabel="Two\nlines", ylim=(1, 0), title="Title")
            image = axes[0, 1].imshow([[0, 1, 2]], aspect="auto")
            figure.colorbar(image, label="Colour", extend="both")
            figure.align_ylabels()
            return sorted(written_on(figure, is_measured_once), key=lambda each: each[0])

    for (text, path), (other, expected) in zip(places(True), places(False), strict=True):
        assert text == other
        assert np.allclose(path.vertices, expected.vertices, atol=5)


def test_a_pdf_embeds_truetype_for_common_and_for_rare_characters():
    with warnings.catch_warnings(action="error"), style.styled():
        pdfs = [render(style.notice(text))[".pdf"] for text in ("ASD − control", "Müller, больные")]
        font = get_font(findfont(FontProperties()))
    assert font.num_glyphs < 200 and font.get_char_index(ord("−"))
    assert all(
        b"+DejaVuSans" in pdf and b"/FontFile2" in pdf and b"/Type3" not in pdf for pdf in pdfs
    )


def test_only_maps_with_a_surviving_cell_get_a_ring():
    regions = pd.DataFrame({"region": list("ABCD"), "domain": None})
    t, q, titles = np.ones((3, 6)), np.ones((3, 6)), ["one", "two", "three"]
    cells = {"b-a": {"t": t, "effect": t, "p": q, "q": q}}
    assert "No edge" in draw_connectograms(cells, regions, titles).get_label()
    q[1, 4] = 0.001
    (ring,) = draw_connectograms(cells, regions, titles).axes
    assert ring.get_title().startswith("two\n1 ")
    assert [text.get_text() for text in ring.texts] == ["D", "B"]
