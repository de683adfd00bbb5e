"""Draws the manual's pictures from real runs.

python docs/pictures/draw.py demo              The README's picture, the gallery and the methods.
python docs/pictures/draw.py tutorial RESULTS  The tutorial's, from the results of following it.
"""

import io
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from methods_picture import draw_methods
from PIL import Image
from playwright.sync_api import sync_playwright

import dynconn
from dynconn.core.look import styled
from dynconn.figures import style
from dynconn.figures.rendering import SCREEN_DPI

PICTURES = Path(__file__).resolve().parent
REPOSITORY = PICTURES.parents[1]
#: Pixels. The repository holds these pictures, so they are kept small.
WIDTH = 1000
FULL_WIDTH = round(style.WIDTH * SCREEN_DPI)
TUTORIAL_FIGURES = ("cohort", "leida_anatomy", "surrogate_check", "scorecard", "pattern_places")
GALLERY_HEAD = """\
# Gallery

These are the figures of one run on the simulated cohort, with the captions that dynconn wrote for
them. None of the data is real: the patients' states are weaker because they were planted so. The
[tutorial](tutorial.md) shows figures of real scans, with brains, and [Python](python.md) says how
to restyle one. `make pictures` writes this page, from [this config](pictures/gallery.yaml).
"""


def save_small(picture, path, width=WIDTH):
    picture = picture.convert("RGB")
    picture.thumbnail((width, 3 * width), Image.Resampling.LANCZOS)
    path.parent.mkdir(exist_ok=True)
    picture.quantize(256, Image.Quantize.FASTOCTREE).save(path, optimize=True)


@contextmanager
def in_browser(results, height):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": WIDTH, "height": height})
        page.goto((results / "report.html").resolve().as_uri())
        yield page


def screenshot(page, **options):
    return Image.open(io.BytesIO(page.screenshot(**options)))


def run(config, results):
    command = [Path(sys.executable).with_name("dynconn"), "run", "--cores", "all"]
    command += ["--configfile", config, "--config", f"results={results}"]
    subprocess.run(command, cwd=REPOSITORY, check=True)
    return REPOSITORY / results


def has_content(study, figure):
    """A figure with nothing to show is only a sentence, which its table holds as a notice."""
    return study.has(f"figures/{figure}.png") and "notice" not in study.table(f"figures/{figure}")


def write_gallery(study):
    shutil.rmtree(PICTURES / "gallery", ignore_errors=True)
    lines = [GALLERY_HEAD]
    for analysis in study.analyses:
        if names := [name for name in analysis.figures if has_content(study, name)]:
            lines.append(f"## {analysis.title}\n")
        for name in names:
            picture = Image.open(study.location(f"figures/{name}.png"))
            # On a page of full width, a narrow figure keeps the others' size of type.
            page = Image.new("RGB", (FULL_WIDTH, picture.height), "white")
            page.paste(picture, ((FULL_WIDTH - picture.width) // 2, 0))
            save_small(page, PICTURES / "gallery" / f"{name}.png")
            caption = study.metadata(f"figures/{name}")["caption"]
            title = caption.partition(". ")[0]
            lines += [f"![{title}](pictures/gallery/{name}.png)\n", f"`{name}`: {caption}\n"]
    (PICTURES.parent / "gallery.md").write_text("\n".join(lines), encoding="utf-8")


def draw_from_gallery_run(results):
    study, png = dynconn.load(results), io.BytesIO()
    write_gallery(study)
    with styled():
        draw_methods(study).savefig(png, format="png", dpi=200)
    save_small(Image.open(png), PICTURES / "methods.png")


def draw_from_demo_run(results):
    """Two screens of the report side by side: its top, and its main figures."""
    height, gap = 760, 12
    picture = Image.new("RGB", (2 * WIDTH + gap, height), "lightgrey")
    with in_browser(results, height) as page:
        picture.paste(screenshot(page))
        page.locator("#figure-summaries").evaluate("figure => figure.scrollIntoView()")
        picture.paste(screenshot(page), (WIDTH + gap, 0))
    save_small(picture, PICTURES / "report.png", width=1600)


def draw_from_tutorial_run(results):
    folder = PICTURES / "tutorial"
    with in_browser(results, height=1500) as page:
        first_contrast = page.locator("h3").first.bounding_box()["y"]
        clip = {"x": 0, "y": 0, "width": WIDTH, "height": first_contrast - 8}
        save_small(screenshot(page, clip=clip), folder / "findings.png")
    for name in TUTORIAL_FIGURES:
        save_small(Image.open(results / "figures" / f"{name}.png"), folder / f"{name}.png")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["demo"]:
            draw_from_demo_run(run("config/presets/demo.yaml", "results/pictures/demo"))
            draw_from_gallery_run(run(PICTURES / "gallery.yaml", "results/pictures/gallery"))
        case ["tutorial", results]:
            draw_from_tutorial_run(Path(results))
        case _:
            sys.exit(__doc__)
