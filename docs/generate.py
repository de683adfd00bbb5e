"""Writes the files that follow from the declarations: settings, tables and rules."""

import json
import textwrap
from pathlib import Path

import yaml

from dynconn.core.contract import BUILT_IN
from dynconn.core.settings.model import Settings
from dynconn.core.settings.section import Section
from dynconn.core.steps import SELECTION
from dynconn.core.storage.catalogue import catalogue
from dynconn.core.storage.names import figure_files
from dynconn.running.plan import steps_of

REPOSITORY = Path(__file__).resolve().parents[1]
SETTINGS_HEAD = """\
# Settings

A config names only what differs from these defaults. An unknown key is an error that suggests the
nearest known one. Paths start at the working directory. `make generated` writes this page.
"""
COLUMNS_HEAD = """\
# Tables and their columns

`#` in a name stands for a number, and `*` for a region. Most tables begin with `scan`.
[Results](results.md) has the conventions and the other files. `make generated` writes this page.
"""
RULES, WIDTH = "workflow/rules/generated", 100
RULE_END = """\
    log:
        log_of({name}),
    conda:
        ENVIRONMENT
    resources:
        **resources_of({name}),
    shell:
        RUN_STEP"""


def entries(section):
    """Each setting's name, default and description."""
    plain = section.model_dump(mode="json")
    for name, field in type(section).model_fields.items():
        value = getattr(section, name)
        inline = yaml.safe_dump([plain[name]], default_flow_style=True, width=999).strip()[1:-1]
        yield name, value if isinstance(value, Section) else inline, field.description


def config_lines(section, indent=""):
    for name, default, description in entries(section):
        if not indent:
            yield ""
        yield from textwrap.wrap(
            description, 100, initial_indent=f"{indent}# ", subsequent_indent=f"{indent}# "
        )
        if isinstance(default, Section):
            yield f"{name}:"
            yield from config_lines(default, "  ")
        else:
            yield f"{indent}{name}: {default}"


def settings_lines(section, prefix=""):
    yield from ("", "| Setting | Default | Meaning |", "|---|---|---|")
    sections = []
    for name, default, description in entries(section):
        if isinstance(default, Section):
            sections += ["", f"## {name}", "", description, *settings_lines(default, f"{name}.")]
        else:
            yield f"| `{prefix}{name}` | `{default}` | {description.replace('|', '&#124;')} |"
    yield from sections


def column_lines():
    for table, entry in sorted(catalogue().items()):
        yield from (
            "",
            f"## {table}",
            "",
            entry["description"],
            "",
            "| Column | Meaning |",
            "|---|---|",
        )
        for name, meaning in entry["columns"].items():
            yield f"| `{name}` | {meaning.replace('|', '&#124;')} |"


def call_lines(function, arguments):
    """A call within a directive, laid out as snakefmt would."""
    together = ", ".join(arguments)
    if len(whole := f"        {function}({together})") <= WIDTH:
        return [f"{whole},"]
    inner = [together] if 12 + len(together) < WIDTH else [f"{each}," for each in arguments]
    return [f"        {function}(", *(f"            {line}" for line in inner), "        ),"]


def result_arguments(results):
    """Each result's name. A figure's three files are named together."""
    figures = [name[len("figures/") : -len(".png")] for name in results if name.endswith(".png")]
    if figures and list(results) == figure_files(*figures):
        return [f"*figure_files({json.dumps(name)})" for name in figures]
    return list(map(json.dumps, results))


def rule_lines(analysis):
    yield f"# {analysis.title}. `make generated` writes this from {analysis.package}."
    for step in steps_of(analysis, BUILT_IN):
        name, kind = json.dumps(step.name), "checkpoint" if SELECTION in step.writes else "rule"
        yield from ("", "", f"{kind} {step.name}:", f'    """{step.about}"""', "    input:")
        yield from call_lines("reads", [*result_arguments(step.reads), f"step={name}"])
        yield "    output:"
        yield from call_lines("writes", [*result_arguments(step.writes), f"step={name}"])
        yield RULE_END.format(name=name)
    if analysis.tables or analysis.also_builds:
        yield from ("", "", f"rule {analysis.name}:", "    input:")
        yield f'        results_of("{analysis.name}"),'


def rule_files():
    files = {f"{each.name}.smk": "\n".join([*rule_lines(each), ""]) for each in BUILT_IN}
    head = "# Every analysis. `make generated` writes this list.\n\n\n"
    files["all.smk"] = head + "".join(f'include: "{name}"\n' for name in files)
    return {f"{RULES}/{name}": text for name, text in files.items()}


def generated_files():
    defaults = Settings()
    head = "# Every setting of dynconn, at its default. A config needs only the lines that differ."
    return rule_files() | {
        "config/config.yaml": "\n".join([head, *config_lines(defaults), ""]),
        "workflow/schemas/config.schema.json": json.dumps(defaults.model_json_schema(), indent=2)
        + "\n",
        "docs/settings.md": SETTINGS_HEAD + "\n".join([*settings_lines(defaults), ""]),
        "docs/columns.md": COLUMNS_HEAD + "\n".join([*column_lines(), ""]),
    }


if __name__ == "__main__":
    for outdated in (REPOSITORY / RULES).glob("*.smk"):
        outdated.unlink()
    for name, text in generated_files().items():
        (REPOSITORY / name).write_text(text, encoding="utf-8")
