"""What would keep a figure out of a paper: its text, and a table that is not what it plots."""

import re
import warnings
from itertools import combinations

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.collections import LineCollection, PathCollection, QuadMesh
from matplotlib.container import BarContainer
from matplotlib.patches import Polygon
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from dynconn.figures.layout import lay_out
from dynconn.figures.regions import RegionAxis
from dynconn.figures.style import WIDTH, description_of, styled

PAGE_HEIGHT = 9.7
SMALLEST_PANEL = 0.25


class TextRecorder(RendererAgg):
    """Notes the corners of each line of text in place of drawing it."""

    def draw_text(self, gc, x, y, s, prop, angle, ismath=False, mtext=None):
        width, height, descent = self.get_text_width_height_descent(s, prop, ismath)
        corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]]) * [width, height] - [
            0,
            descent,
        ]
        placed = Affine2D().rotate_deg(angle).translate(x, self.height - y)
        if s.strip():
            self.lines.append((s, Path(placed.transform(corners))))


def written_on(figure, as_saved=True):
    """Each line of text with its outline. Without ``as_saved``, Matplotlib lays it out alone."""
    figure.set_dpi(200)
    FigureCanvasAgg(figure)
    renderer = TextRecorder(*figure.bbox.size, figure.dpi)
    renderer.lines = []
    if as_saved:
        lay_out(figure, renderer)
    figure.draw(renderer)
    return renderer.lines


def faults_of(figure):
    """Sentences on the page's size, collapsed panels, and text that collides or is cut off."""
    with warnings.catch_warnings(record=True, action="always") as caught, styled():
        lines = written_on(figure)
    faults = [str(warning.message) for warning in caught]
    width, height = figure.get_size_inches()
    if width > WIDTH or height > PAGE_HEIGHT:
        faults.append(f"{width:.1f} × {height:.1f} inches do not fit a page")
    for ax in figure.axes:
        if ax.get_label() != "<colorbar>" and max(ax.bbox.size) < SMALLEST_PANEL * figure.dpi:
            faults.append(f"the panel {ax.get_title()!r} has collapsed")
    page = figure.bbox.padded(1)
    boxes = [(text, path, path.get_extents()) for text, path in lines]
    for text, _, box in boxes:
        if not (page.contains(*box.min) and page.contains(*box.max)):
            faults.append(f"{text!r} is cut off")
        if re.search(r"\de[+−-]?\d|\bnan\b|\bNone\b|<NA>", text):
            faults.append(f"{text!r} is not written for people")
    for (text, path, box), (other, other_path, other_box) in combinations(boxes, 2):
        if box.padded(-1).overlaps(other_box) and path.intersects_path(other_path):
            faults.append(f"{text!r} collides with {other!r}")
    return faults


def table_faults(figure, regions=None, painted=()):
    """Sentences on a missing caption, and on panels whose numbers are not in the figure's table.

    All of a panel's images, dots and bars must be in the table, along one axis at least. Lines may
    be summaries of those, so they count only in a panel that has nothing else. A ring's arcs are
    read by its ``regions``, and ``painted`` has the values that were shown on brains.
    """
    description = description_of(figure)
    if not figure.axes:
        return []
    faults = [] if description.caption.endswith(".") else ["there is no caption"]
    numbers = description.table.select_dtypes(["number", "bool"]).to_numpy(float, na_value=np.nan)
    numbers = np.unique(numbers[np.isfinite(numbers)])
    if not numbers.size:
        return [*faults, "the table has no numbers"]
    if not all(_is_listed(values, numbers) for values in painted):
        faults.append("the table lacks what a brain shows")
    for place, ax in enumerate(figure.axes, 1):
        if not ax.axison:
            is_held = _arcs_are_listed(ax, description.table, regions)
        elif _has_only_named_rows(ax):
            names = {label.get_text().replace("\n", " ") for label in ax.get_yticklabels()}
            is_held = names <= set(description.table.to_numpy().ravel())
        else:
            is_held = hasattr(ax, "_colorbar") or _marks_are_listed(ax, numbers)
        if not is_held:
            faults.append(f"the table lacks what panel {place} plots")
    return faults


def _has_only_named_rows(ax):
    """Its dots tick off names, and have no scale from which a number could be read."""
    has_dots = any(isinstance(each, PathCollection) for each in ax.collections)
    return has_dots and not len(ax.get_xticks()) and not ax.spines["left"].get_visible()


def _is_listed(values, numbers):
    values = np.ma.masked_invalid(np.ma.asarray(values, float)).compressed()
    values = values[values != 0]  # Zero also stands for a cell that is left blank.
    after = numbers.searchsorted(values).clip(0, len(numbers) - 1)
    near = numbers[[after, (after - 1).clip(0)]]
    slack = 1e-4 * np.abs(values).max(initial=0)
    return np.isclose(values, near, rtol=2e-3, atol=slack).any(0).all()


def _marks_are_listed(ax, numbers):
    images = [image.get_array() for image in ax.images if image.get_array().ndim == 2]
    if any(map(_is_antisymmetric, images)):
        # A table has each edge once, and so only one of its two signs.
        return all(_is_listed(abs(image), np.unique(abs(numbers))) for image in images)
    marks = [[image] for image in images]
    marks += [[each.get_array()] for each in ax.collections if isinstance(each, QuadMesh)]
    # Dots on a matrix only point at its cells, and bars behind everything are bands of chance.
    if not marks:
        marks += [c.get_offsets().T for c in ax.collections if isinstance(c, PathCollection)]
    bars = [each for each in ax.containers if isinstance(each, BarContainer) and len(each)]
    marks += [[each.datavalues] for each in bars if each[0].get_zorder() >= 1]
    marks += [[each.get_xy()[:, 1]] for each in ax.patches if isinstance(each, Polygon)]
    lines = [line.get_xydata().T for line in ax.lines if line.get_transform() is ax.transData]
    if not marks:
        marks = [_without_places(line) for line in lines]
    return all(any(_is_listed(values, numbers) for values in along) for along in marks)


def _without_places(line):
    """Evenly spaced values, such as times, are in any table and say nothing of the line."""
    measured = [each for each in line if len(each) < 3 or not np.allclose(np.diff(each, 2), 0)]
    return measured or line


def _arcs_are_listed(ax, table, regions):
    lines = (each for each in ax.collections if isinstance(each, LineCollection))
    arcs = [arc for each in lines for arc in each.get_segments() if len(arc) > 3]
    if not arcs:
        return True
    names = np.array(RegionAxis(regions).names)
    x, y = np.array([arc[[0, -1]] for arc in arcs]).T
    ends = names[(np.arctan2(x, y) % (2 * np.pi) / (2 * np.pi) * len(names)).astype(int)]
    return {*zip(*ends, strict=True)} <= {*zip(table["region_1"], table["region_2"], strict=True)}


def _is_antisymmetric(image):
    matrix = np.nan_to_num(np.ma.filled(image.astype(float), 0))
    return matrix.shape == matrix.T.shape and matrix.any() and np.allclose(matrix, -matrix.T)
