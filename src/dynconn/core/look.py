"""The colours, type and Matplotlib settings under which every figure is drawn."""

import uuid
import zlib
from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib.style
from cycler import cycler
from fontTools import subset  # type: ignore[import-untyped]
from matplotlib.font_manager import FontEntry, fontManager

# Okabe and Ito's colours stay distinct under the common forms of colour blindness. Darker and
# paler ones follow, for cohorts with many groups.
PALETTE = (
    *("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"),
    *("#882255", "#999933", "#332288", "#8C613C", "#99DDBB", "#AA44DD", "#999999"),
)
GREY, PALE = "#777777", "#DDDDDD"
#: In points: ordinary text, and the names on crowded axes.
FONT, SMALL_FONT = 7.0, 5.5

# Matplotlib's own font lacks Chinese, Japanese and Korean. These are Linux's, macOS's and Windows'.
CJK_FONTS = (
    *("Noto Sans CJK SC", "Source Han Sans SC", "WenQuanYi Zen Hei"),
    *("Droid Sans Fallback", "Arial Unicode MS", "Hiragino Sans GB", "Apple SD Gothic Neo"),
    *("Microsoft YaHei", "Yu Gothic", "Malgun Gothic"),
)

#: Nearly all that figures write. Any other character comes from the whole font.
COMMON_CHARACTERS = "".join(map(chr, range(32, 127))) + "\u00a0−–…×±≈≤≥“”⁰¹²³⁴⁵⁶⁷⁸⁹Δεθ"

RC: dict[str, Any] = {
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": FONT,
    "axes.titlepad": 4,
    # A fixed height spares Matplotlib from measuring every axis to place its title.
    "axes.titley": 1.0,
    # A factor such as 1e−6 above an axis is easily overlooked.
    "axes.formatter.limits": (-12, 12),
    "axes.formatter.useoffset": False,
    "font.size": FONT,
    "grid.color": PALE,
    "grid.linewidth": 0.5,
    "figure.titlesize": FONT + 1,
    "figure.labelsize": FONT,
    "legend.frameon": False,
    "lines.linewidth": 1.0,
    "lines.markersize": 3,
    "image.interpolation": "nearest",
    # Journals ask for embedded TrueType, in which text stays editable.
    "pdf.fonttype": 42,
    # Hinting is slow, and does little at 200 dots an inch.
    "text.hinting": "no_hinting",
    # A group named $x$ is text, never a formula.
    "text.parse_math": False,
    **{f"{axis}tick.labelsize": FONT - 1 for axis in "xy"},
    **{f"{axis}tick.major.size": 2.5 for axis in "xy"},
    **{f"{axis}tick.major.width": 0.6 for axis in "xy"},
    **{f"{axis}tick.major.pad": 2 for axis in "xy"},
}


def styled() -> AbstractContextManager[None]:
    """The context in which figures are drawn. Outside it, Matplotlib's settings are the user's."""
    return matplotlib.style.context(["default", RC | {"font.family": _fonts()}])


@cache
def _fonts() -> list[str]:
    """The fonts in which to look for each character, in turn."""
    installed = set(fontManager.get_font_names())
    common = FontEntry(fname=str(_small_font()), name="DejaVu Sans (common)", size="scalable")
    fontManager.ttflist.append(common)
    return [common.name, "DejaVu Sans", *(name for name in CJK_FONTS if name in installed)]


def _small_font() -> Path:
    """The common characters of DejaVu Sans, as a file in Matplotlib's cache.

    Matplotlib parses a font anew for every PDF, and all of DejaVu Sans takes longer to parse than
    a figure takes to draw.
    """
    version = f"{matplotlib.__version__}-{zlib.crc32(COMMON_CHARACTERS.encode()):x}"
    path = Path(matplotlib.get_cachedir(), f"dynconn-DejaVuSans-{version}.ttf")
    if not path.exists():
        options = subset.Options(hinting=False, legacy_kern=True, notdef_outline=True)
        options.drop_tables += ["FFTM", "GDEF", "GPOS", "GSUB", "MATH"]
        whole = Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")
        subsetter = subset.Subsetter(options)
        subsetter.populate(text=COMMON_CHARACTERS)
        # Jobs start side by side, and none may see half a file.
        unfinished = path.with_suffix(f".{uuid.uuid4().hex}")
        with subset.load_font(whole, options) as font:
            subsetter.subset(font)
            font.save(unfinished)
        unfinished.replace(path)
    return path
