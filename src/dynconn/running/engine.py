"""All that leans on names of Snakemake's that are not public: its command, log and workflow object.

``pyproject.toml`` bounds Snakemake to the releases with which this module is tested.
"""

import io
import logging
import sys
from collections.abc import Callable
from contextlib import redirect_stderr
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

from snakemake.cli import args_to_api, parse_args, parse_config
from snakemake.common import NOTHING_TO_BE_DONE_MSG
from snakemake.exceptions import CliException
from snakemake.io import ancient as ancient
from snakemake.io import report as report
from snakemake.logging import logger
from snakemake.settings.types import ConfigSettings, DeploymentMethod
from snakemake_interface_common.exceptions import ApiError, InvalidPluginException
from snakemake_interface_common.exceptions import WorkflowError as WorkflowError
from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import logger_plugin_module_prefix
from snakemake_interface_logger_plugins.registry import LoggerPluginRegistry

#: The errors by which Snakemake refuses a command.
REFUSALS = (ApiError, CliException, InvalidPluginException, WorkflowError)
#: Jobs a second. This is Snakemake's default limit, and more than it can start.
UNREACHED_PACE = 100

#: Is given each record of the log, and the text that Snakemake would print for it.
Hearing = Callable[[logging.LogRecord, str], None]


class Workflow:
    """What the rules need to know of the ``workflow`` in a Snakefile."""

    def __init__(self, workflow: Any) -> None:
        self._workflow, self.config_files = workflow, workflow.configfiles
        self.in_conda = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
        #: A cluster job starts Snakemake again, which then runs that one job.
        self.is_cluster_job = not workflow.is_main_process

    @property
    def is_trial(self) -> bool:
        """A dry run, or a command such as ``--report``. Known only once the rules are parsed."""
        workflow = self._workflow
        return workflow.executor_plugin is None or workflow.dryrun or workflow.touch

    @property
    def is_local(self) -> bool:
        return self._workflow.local_exec

    def set_checkpoint(self, checkpoint: Any, is_needed: bool) -> None:
        """After a checkpoint, Snakemake plans every later job again, even if none waited for it."""
        checkpoint.rule.is_checkpoint = is_needed

    def forget_files(self) -> None:
        """Make Snakemake look again at which files exist."""
        self._workflow.iocache.clear()


class Command:
    """A call of ``snakemake``, to be run in this process."""

    def __init__(self, arguments: list[str]) -> None:
        #: What Snakemake says while it parses them, such as which profile it uses.
        self._remarks = io.StringIO()
        try:
            with redirect_stderr(self._remarks):
                self._parser, options = parse_args(arguments)
        except SystemExit:
            sys.stderr.write(self._remarks.getvalue())
            raise
        self._options, self._started_in = options, Path.cwd()
        self.directory = self._started_in / (options.directory or "")
        self.targets = set(options.targets or ())
        self.stops_early = bool(options.until or options.omit_from)
        self.speaks_for_itself = options.dryrun or options.logger or options.quiet is not None
        # Under any limit on the pace of jobs, each job that ends leaves a timer that has Snakemake
        # weigh all waiting jobs again every second. In a long run that takes a whole core.
        pace = options.max_jobs_per_timespan
        if options.executor in (None, "local") and pace.max_jobs >= UNREACHED_PACE * pace.timespan:
            options.max_jobs_per_timespan = None

    @cached_property
    def config(self) -> dict[str, Any]:
        files = [self._started_in / file for file in self._options.configfile or ()]
        merged = ConfigSettings(config=parse_config(self._options.config), configfiles=files)
        return dict(merged.overwrite_config)

    def run(self, hear: Hearing | None = None) -> bool:
        """Says whether it succeeded. With ``hear``, Snakemake itself prints nothing."""
        if hear:
            self._options.logger = [_register_logger(hear)]
        else:
            sys.stderr.write(self._remarks.getvalue())
        return args_to_api(self._options, self._parser)


def log_file() -> Path | None:
    files = [each for each in logger.handlers if isinstance(each, logging.FileHandler)]
    return Path(files[0].baseFilename) if files else None


def says_up_to_date(record: logging.LogRecord) -> bool:
    return record.getMessage() == NOTHING_TO_BE_DONE_MSG


def _register_logger(hear: Hearing) -> str:
    """Add a logger plugin to this process only, and return its name."""

    class LogHandler(LogHandlerBase):
        writes_to_stream = has_filter = True
        writes_to_file = has_formatter = needs_rulegraph = False

        def emit(self, record: logging.LogRecord) -> None:
            # An error here would end the thread that delivers all later records.
            try:
                hear(record, self.format(record) or "")
            except Exception:
                self.handleError(record)

    plugin = ModuleType(f"{logger_plugin_module_prefix}dynconn")
    vars(plugin)["LogHandler"] = LogHandler
    LoggerPluginRegistry().register_plugin(plugin.__name__, plugin)
    return "dynconn"
