"""The places in a results folder that hold no results."""

import json
import os
import shutil
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any

from dynconn.core.plugins import load_plugins
from dynconn.core.settings.model import settings_class
from dynconn.core.storage.files import read_json
from dynconn.running.pipeline.records import Record
from dynconn.running.plan import JobId, Plan


class Folder:
    def __init__(self, results: str | Path) -> None:
        self.root = Path(os.path.normpath(results))
        #: What the running Snakemake has planned, for its jobs to read.
        self.plan_file = self.root / "work" / "plan.json"
        self.digests_file = self.root / "work" / "digests.json"
        #: Files that are still being written.
        self.partial = self.root / "work" / "partial"
        #: Results that may be outdated wait here until that is settled.
        self.held = self.root / "work" / "held"
        #: Not under work/, which users may delete.
        self.records = self.root / "logs" / "records"

    def write_plan(self, plan: Plan) -> None:
        config = plan.settings.model_dump(mode="json")
        self.write_json(self.plan_file, [config, plan.rows, plan.code])

    def read_plan(self) -> Plan:
        config, rows, code = read_json(self.plan_file)
        model = settings_class(load_plugins(config["plugins"]))
        return Plan(model.model_validate(config), rows, code)

    def log_of(self, job: JobId) -> Path:
        return self.root / job.variant / "logs" / f"{Path(job.step, job.part)}.log"

    def job_logged_in(self, log: str) -> JobId:
        parts = Path(log).with_suffix("").relative_to(self.root).parts
        variant, (step, *part) = parts[: parts.index("logs")], parts[parts.index("logs") + 1 :]
        return JobId(step, "".join(part), "".join(f"{name}/" for name in variant))

    def record_file(self, job: JobId) -> Path:
        return self.records / job.variant.removeprefix("work/") / f"{Path(job.step, job.part)}.json"

    def write_json(self, path: Path, value: Any) -> None:
        self.partial.mkdir(parents=True, exist_ok=True)
        (partial := self.partial / uuid.uuid4().hex).write_text(json.dumps(value), "utf-8")
        move(partial, path)


def move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(source, target)


def read_records(*files: Path) -> dict[JobId, Record]:
    """A record that is missing or damaged only means that its job is done again."""
    records = {}
    for file in files:
        with suppress(FileNotFoundError, ValueError, TypeError, KeyError):
            saved = json.loads(file.read_bytes())
            fields = {name: saved[name] for name in vars(Record()) if name in saved}
            records[JobId(*saved["job"])] = Record(**fields)
    return records
