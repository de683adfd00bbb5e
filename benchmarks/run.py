"""Runs the named benchmarks, or all that measure speed, each in its own process on one thread.

Arguments follow a benchmark's name, as in ``stages:abide`` or ``scale:2000``.
"""

import os
import subprocess
import sys
from pathlib import Path

from timing import DATA, processor

ATLAS = DATA / "atlases/glasser360/atlas-Glasser_space-MNI152NLin6Asym_res-01_dseg.nii.gz"
#: The benchmarks of speed, with the arguments of each of their runs.
SPEED = {
    **{name: [[]] for name in ("functions", "sizes", "stages", "scale", "peers", "variability")},
    **{name: [[]] for name in ("forecast", "reading")},
    "images": [["parcellation", ATLAS], ["networks", DATA / "images/NeuroMark_lowres.nii"]],
    "group_ica": [["speed"]],
    "prediction": [["peer", DATA / "abide53"]],
}
# Without the last two, code that allocates as it goes is timed on page faults.
FAIR = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MALLOC_TRIM_THRESHOLD_": "1000000000",
    "MALLOC_MMAP_THRESHOLD_": "1000000000",
}

if not DATA.is_dir():
    sys.exit(f"The benchmarks need the real data, which are not in {DATA}. Set DYNCONN_DATA.")
scripts = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.py"))}
chosen = [word.split(":") for word in sys.argv[1:] or SPEED]
if unknown := {name for name, *_ in chosen} - set(scripts):
    sys.exit(f"There is no benchmarks/{unknown.pop()}.py.")
print(processor(), flush=True)
for name, *given in chosen:
    for arguments in [given] if given else SPEED.get(name, [[]]):
        subprocess.run(
            [sys.executable, scripts[name], *arguments], env=os.environ | FAIR, check=True
        )
