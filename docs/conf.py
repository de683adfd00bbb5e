"""Sphinx's settings for `make docs`.

The site is the repository's own Markdown, so links work the same in both. README.md is the home
page, and its tables of pages give the menu.
"""

import re
import shutil
from pathlib import Path

from pygments.lexers.special import TextLexer
from sphinx.ext.napoleon import Config, NumpyDocstring

from dynconn.version import __version__

project = "dynconn"
release = __version__
html_title = f"dynconn {release}"

root_doc = "README"
include_patterns = [
    "README.md",
    "CHANGELOG.md",
    "CONTRIBUTING.md",
    "config/README.md",
    "docs/**.md",
]
exclude_patterns = [".*", "results", "site", "src", "tests"]

extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx_copybutton"]
myst_heading_anchors = 4
autodoc_member_order = "bysource"
autodoc_typehints = "none"
default_role = "code"
highlight_language = "text"

html_theme = "furo"
html_static_path = ["site.css"]
html_css_files = ["site.css"]
html_use_index = html_domain_indices = False
html_show_copyright = False
html_show_sourcelink = False
html_copy_source = False
# A browser refuses to fetch the excerpts for search results when the site is opened as files.
html_show_search_summary = False
html_theme_options = {"top_of_page_buttons": []}


def add_menu(app, page, source):
    """Each heading under the README's "Manual" becomes a part of the menu, with its pages."""
    if page != root_doc:
        return
    manual = source[0].partition("\n## Manual\n")[2].partition("\n## ")[0]
    for part in manual.split("\n### ")[1:]:
        pages = re.findall(r"\]\(([^)#]+)\.md\)", part)
        lines = ["```{toctree}", ":hidden:", f":caption: {part.splitlines()[0]}", *pages, "```"]
        source[0] += "\n" + "\n".join(lines) + "\n"


def format_docstring(app, kind, name, value, options, lines):
    """Only functions have NumPy's sections. Elsewhere, Napoleon would take a colon for a type."""
    if kind == "function":
        # "Returns" holds sentences, and not the types that Napoleon expects there.
        lines[:] = NumpyDocstring(lines, Config(napoleon_custom_sections=["Returns"])).lines()
    elif kind == "class" and lines and lines[0].startswith(f"{value.__name__}("):
        lines.clear()  # A dataclass without a docstring has its signature in place of one.


def write_index(app, error):
    if not error:
        shutil.copyfile(Path(app.outdir, f"{root_doc}.html"), Path(app.outdir, "index.html"))


def setup(app):
    for table in ("csv", "tsv"):
        app.add_lexer(table, TextLexer)
    app.connect("source-read", add_menu)
    app.connect("autodoc-process-docstring", format_docstring)
    app.connect("build-finished", write_index)
