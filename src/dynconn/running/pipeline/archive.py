"""``superseded/``: results that a run took away, with no content stored twice."""

import itertools
import shutil
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from dynconn.running.pipeline.digests import FileDigests

#: Lists the files whose content was stored before, and where it is.
STORED_BEFORE = "stored-before.tsv"


def archive(files: Mapping[str, Path], results: Path, digests: FileDigests) -> None:
    """Copy files into a new zip file, under the given names. A member's comment is its digest."""
    folder, stored, repeats = results / "superseded", dict[bytes, str](), []
    for path in folder.glob("*.zip") if files else ():
        with suppress(BadZipFile), ZipFile(path) as earlier:
            stored |= {each.comment: f"{path.name}/{each.filename}" for each in earlier.filelist}
    contents = {name: str(digests.of(file)).encode() for name, file in sorted(files.items())}
    if all(content in stored for content in contents.values()):
        return
    stamp = time.strftime("%Y-%m-%d_%H-%M-%S")
    names = (folder / f"{stamp}{f'_{n}' * (n > 1)}.zip" for n in itertools.count(1))
    target = next(name for name in names if not name.exists())
    folder.mkdir(exist_ok=True)
    with ZipFile(partial := folder / ".partial", "w") as new:
        for name, content in contents.items():
            if content in stored:
                repeats.append(f"{target.name}/{name}\t{stored[content]}\n")
                continue
            member = ZipInfo.from_file(files[name], name, strict_timestamps=False)
            member.comment, member.compress_type = content, ZIP_DEFLATED
            with files[name].open("rb") as source, new.open(member, "w") as copy:
                shutil.copyfileobj(source, copy)
            stored[content] = f"{target.name}/{name}"
        if repeats:
            new.writestr(STORED_BEFORE, "".join(["file\tsame_as\n", *repeats]))
    partial.replace(target)
    print(f"Kept {len(files)} outdated or edited result files in {target}", file=sys.stderr)
