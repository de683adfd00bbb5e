"""What travels inside the page: pictures, and files that a reader can save from it alone."""

import base64
from collections.abc import Iterable, Mapping
from io import BytesIO

from isal import igzip
from PIL import Image

from dynconn.core.study import Study

# Mail servers commonly refuse 20 MB. The rest is left for the files' links.
PAGE_BYTES = 19_500_000
#: The most that the pictures may take, so that there is always room for the main tables.
PICTURE_BYTES = 9_000_000
#: Up to this size in all, the pictures keep every colour.
FULL_COLOUR_BYTES = 6_500_000
# Tables of numbers seldom shrink further than this, so a larger one is not worth reading.
BEST_COMPRESSION = 4
MAIN_TABLES = ("statistics/tests.tsv", "cohort/table_one.tsv")
#: Any table up to this size costs too little to leave out.
SMALL_TABLE = 200_000


def encoded(content: bytes) -> str:
    return base64.b64encode(content).decode()


def table_file(study: Study, name: str) -> str | None:
    """The file that holds a result table or array, if it was written."""
    files = (name, *(name + suffix for suffix in (".tsv", ".tsv.gz", ".npy")))
    return next((file for file in files if "." in file and study.size(file)), None)


def pictures(study: Study, files: Iterable[str]) -> dict[str, str]:
    """Each PNG in base 64. If there is too much, the largest lose colours and then resolution."""
    scales = dict.fromkeys(files, 1.0)
    found = {file: encoded(study.file(file)) for file in scales}
    for file in sorted(found, key=study.size, reverse=True):
        if sum(map(len, found.values())) > FULL_COLOUR_BYTES:
            found[file] = _picture(study.file(file), 1)
    while sum(map(len, found.values())) > PICTURE_BYTES:
        largest = max(found, key=lambda file: len(found[file]))
        scales[largest] *= 0.7
        found[largest] = _picture(study.file(largest), scales[largest])
    return found


def pack(study: Study, files: Iterable[str], room: int) -> Mapping[str, str]:
    """As many of the files as fit in so many bytes, in base 64. All but PDFs are gzipped.

    The main tables go first, then all small tables, the PDFs and the large tables.
    """

    def priority(file: str) -> tuple[bool, int, int, str]:
        size = study.size(file)
        kind = 1 if file.endswith(".pdf") else 0 if size <= SMALL_TABLE else 2
        return file not in MAIN_TABLES, kind, size, file

    packed = {}
    for file in sorted(set(files), key=priority):
        is_compressed = file.endswith((".gz", ".pdf"))
        if study.size(file) > room * (1 if is_compressed else BEST_COMPRESSION):
            continue
        content = study.file(file)
        text = encoded(content if is_compressed else igzip.compress(content, 2, mtime=0))
        if len(text) <= room:
            packed[file] = text
            room -= len(text)
    return packed


def _picture(png: bytes, scale: float) -> str:
    """With 256 colours, a large picture takes a third of the space and looks the same."""
    image, file = Image.open(BytesIO(png)).convert("RGB"), BytesIO()
    image.thumbnail((max(image.width * scale, 1), max(image.height * scale, 1)))
    image = image.quantize(256, Image.Quantize.FASTOCTREE)
    # The paper's colour was averaged with the palest marks, and must be white again.
    palette, paper = image.getpalette() or [], max(image.getcolors() or [])[1]
    assert isinstance(paper, int)
    if min(palette[3 * paper : 3 * paper + 3]) > 240:
        palette[3 * paper : 3 * paper + 3] = [255] * 3
        image.putpalette(palette)
    image.save(file, "png", compress_level=2)
    return encoded(file.getvalue())
