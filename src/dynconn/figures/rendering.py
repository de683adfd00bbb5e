"""A figure as the bytes of a PNG and of a PDF."""

from functools import cache
from io import BytesIO

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from dynconn.core.look import styled
from dynconn.figures.layout import lay_out
from dynconn.figures.style import DIVERGING, new_figure

SCREEN_DPI, PRINT_DPI = 200, 300


def render(figure: Figure) -> dict[str, bytes]:
    """The figure as files by suffix: a PNG for the screen and a PDF for print."""
    canvas, png, pdf, notes = FigureCanvasAgg(figure), BytesIO(), BytesIO(), PngInfo()
    if label := str(figure.get_label()):
        notes.add_itxt("Comment", label)
    with styled():
        figure.set_dpi(SCREEN_DPI)
        lay_out(figure, canvas.get_renderer())
        canvas.draw()
        picture = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
        picture.save(png, "png", pnginfo=notes, dpi=(SCREEN_DPI, SCREEN_DPI), compress_level=2)
        figure.savefig(pdf, format="pdf", dpi=PRINT_DPI, metadata={"CreationDate": None})
    return {".png": png.getvalue(), ".pdf": pdf.getvalue()}


@cache
def warm_up() -> None:
    """Load all that a process's first figure would, for its forks to inherit."""
    with styled():
        figure, ((ax,),) = new_figure(height=1, width=1)
        ax.imshow([[0, 1]], DIVERGING)
        ax.set(xlabel="x", title="−1")
        render(figure)
