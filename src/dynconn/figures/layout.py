"""Placing a finished figure's panels once, for all the files that it is saved as."""

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Bbox, ScaledTranslation


def lay_out(figure: Figure, renderer: RendererBase) -> None:
    """After this, the figure's limits, ticks and labels must not change."""
    for ax in figure.axes:
        if ax.axison and ax.name != "3d":
            ax.apply_aspect()
            for axis in (ax.xaxis, ax.yaxis):
                if axis.get_visible():
                    ax.add_artist(MeasuredAxis(ax, axis, renderer))
                    axis.set_visible(False)
            ax.spines[:].set_in_layout(False)
    if engine := figure.get_layout_engine():
        engine.execute(figure)
        figure.set_layout_engine(None)


class MeasuredAxis(Artist):
    """Stands in for an axis, with the ticks and the margins that it has now.

    An ``Axis`` finds its ticks and measures their labels anew each time that it is placed or
    drawn, which is about a dozen times for a figure's two files.
    """

    def __init__(self, ax: Axes, axis: Axis, renderer: RendererBase) -> None:
        super().__init__()
        self.set(zorder=axis.get_zorder(), clip_on=False)
        self.panel = ax.bbox
        whole = axis.get_tightbbox(renderer, for_layout_only=True) or self.panel
        self.margins = Bbox.union([whole, self.panel]).get_points() - self.panel.get_points()
        low, high = sorted(axis.get_view_interval())
        slack = 1e-9 * (high - low)
        ticks = axis.get_major_ticks() + axis.get_minor_ticks()
        self.parts: list[Artist] = [t for t in ticks if low - slack <= t.get_loc() <= high + slack]
        self.parts += [_tied(text, ax) for text in (axis.label, axis.offsetText) if text.get_text()]

    def get_tightbbox(self, renderer: RendererBase | None = None) -> Bbox:
        return Bbox(self.panel.get_points() + self.margins)

    def draw(self, renderer: RendererBase) -> None:
        for part in self.parts:
            part.draw(renderer)


def _tied(text: Text, ax: Axes) -> Text:
    """A text that was placed in pixels, now at a fixed distance from the panel's nearest edge."""
    pixels = text.get_transform().transform(text.get_position())
    nearest = ax.transAxes.inverted().transform(pixels).clip(0, 1)
    x, y = (pixels - ax.transAxes.transform(nearest)) / ax.figure.dpi
    away = ScaledTranslation(x, y, ax.figure.dpi_scale_trans)
    text.set(position=nearest, transform=ax.transAxes + away)
    return text
