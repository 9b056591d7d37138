"""How a build's time and memory grow: a raw folder beside ten copies of its films.

Usage: python perf/build_scaling.py RAW
"""

import re
import shutil
import sys
import tempfile
from pathlib import Path

from measure import CTXCAP, measure, print_growth

COPIES = 10


def multiply(raw: Path, larger: Path) -> None:
    """Copy every film under new titles."""
    for folder in ("annotations", "scripts", "subtitles"):
        (larger / folder).mkdir(parents=True)
    for copy in range(COPIES):
        for path in (*raw.glob("scripts/*"), *raw.glob("subtitles/*")):
            shutil.copyfile(path, larger / path.parent.name / f"{path.stem}_copy_{copy}{path.suffix}")
    for path in raw.glob("annotations/*"):
        text = path.read_bytes().rstrip() + b"\n"
        copies = (re.sub(rb"(?=_[\d.]{12}-[\d.]{12})", b"_copy_%d" % copy, text) for copy in range(COPIES))
        (larger / "annotations" / path.name).write_bytes(b"".join(copies))


def main(raw: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        multiply(raw, larger := Path(scratch, "raw"))
        one, many = (measure(*CTXCAP, "build", "lsmdc-context", films, Path(scratch, "out")) for films in (raw, larger))
    print_growth("the films", one, many)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
