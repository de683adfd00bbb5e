"""A figure as the bytes of a PNG and of a PDF."""

import struct
from functools import cache
from io import BytesIO

import numpy as np
from isal import isal_zlib
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from dynconn.core.look import styled
from dynconn.figures.layout import lay_out
from dynconn.figures.style import DIVERGING, new_figure

SCREEN_DPI, PRINT_DPI = 200, 300


def render(figure: Figure) -> dict[str, bytes]:
    """The figure as files by suffix: a PNG for the screen and a PDF for print."""
    canvas, pdf = FigureCanvasAgg(figure), BytesIO()
    with styled():
        figure.set_dpi(SCREEN_DPI)
        lay_out(figure, canvas.get_renderer())
        canvas.draw()
        png = _png(np.asarray(canvas.buffer_rgba()), str(figure.get_label()))
        figure.savefig(pdf, format="pdf", dpi=PRINT_DPI, metadata={"CreationDate": None})
    return {".png": png, ".pdf": pdf.getvalue()}


@cache
def warm_up() -> None:
    """Load all that a process's first figure would, for its forks to inherit."""
    with styled():
        figure, ((ax,),) = new_figure(height=1, width=1)
        ax.imshow([[0, 1]], DIVERGING)
        ax.set(xlabel="x", title="−1")
        render(figure)


def _png(pixels: np.ndarray, comment: str) -> bytes:
    """Rows × columns × RGBA. Pillow takes five times as long, as it tries filters on every row."""
    height, width, _ = pixels.shape
    # Each row starts with the number of its filter, and 0 is none.
    rows = np.zeros((height, 1 + 4 * width), np.uint8)
    rows[:, 1:] = pixels.reshape(height, -1)
    per_metre = round(SCREEN_DPI / 0.0254)
    chunks = [
        b"IHDR" + struct.pack(">2I5B", width, height, 8, 6, 0, 0, 0),
        b"pHYs" + struct.pack(">2IB", per_metre, per_metre, 1),
        *[b"iTXtComment\0\0\0\0\0" + comment.encode()] * bool(comment),
        b"IDAT" + isal_zlib.compress(rows.data, 2),
        b"IEND",
    ]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", isal_zlib.crc32(chunk))
        for chunk in chunks
    )
