"""Why a run stopped, in a few plain lines."""

import errno
import os
import re
from collections.abc import Sequence
from pathlib import Path
from textwrap import dedent, indent

from dynconn.errors import REFUSAL_MARK, TERMINATED

MAX_FAILURES, MAX_LINES = 3, 8
STOPPED = "Stopped. Run the same command to go on from here."
# NumPy reports a short write in words of its own.
SHORT_WRITE = r"OSError: \d+ requested and \d+ written"
SNAKEMAKES_ADDITIONS = re.compile(r'\n(?:  File "|Wildcards:)')
FULL_DISK = re.compile("|".join([*map(os.strerror, (errno.ENOSPC, errno.EDQUOT)), SHORT_WRITE]))
#: A job's rule and its log.
FailedJob = tuple[str, Path | None]


def explain(jobs: Sequence[FailedJob], errors: Sequence[str], stray: str) -> list[str]:
    """``errors`` are Snakemake's own messages, and ``stray`` is what jobs wrote to stderr."""
    logs = [log.read_text("utf-8", "replace") if log and log.is_file() else "" for _, log in jobs]
    if any(FULL_DISK.search(text) for text in (*logs, *errors, stray)):
        return [f"{REFUSAL_MARK} the disk is full. Make room, then run the same command again."]
    if any(re.search(r"exit status 143|SIGTERM", error) for error in errors):
        return [STOPPED]
    # What is refused before any job begins comes as an error of Snakemake's.
    refusals = [text.partition(REFUSAL_MARK)[2] for text in (logs if jobs else errors)]
    refusals = [indent(dedent(SNAKEMAKES_ADDITIONS.split(text)[0]), "  ") for text in refusals]
    problems = dict.fromkeys(
        line for text in refusals for line in text.splitlines() if line.strip()
    )
    lines = [REFUSAL_MARK, *problems] if problems else []
    crashed = [(*job, log) for job, log in zip(jobs, logs, strict=True) if REFUSAL_MARK not in log]
    for rule, log, text in crashed[:MAX_FAILURES]:
        lines.append(f"The step {rule} failed: {_last_words(text, stray)}")
        lines += [f"Its log is {log}"] if text else []
    if len(crashed) > MAX_FAILURES:
        lines.append(f"{len(crashed) - MAX_FAILURES:,} more jobs failed.")
    if not (jobs or lines) and errors:
        lines = errors[0].strip().splitlines()[: 2 * MAX_LINES]
    return lines or [STOPPED]


def _last_words(log: str, stray: str) -> str:
    """The exception that ends a job's log. A job that was killed leaves none."""
    if TERMINATED in log:
        return "it was told to stop, as by a scheduler at its time limit."
    for text in (log, stray):
        if raised := re.findall(r"^[\w.]+(?:Error|Exception)\b.*", text, re.MULTILINE):
            return raised[-1][:300]
    return "it was killed, most likely for lack of memory. Try fewer `--cores`."
