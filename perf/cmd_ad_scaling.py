"""How a CMD-AD build's time and memory grow: the published files beside ten copies of their films.

Usage: python perf/cmd_ad_scaling.py RAW
"""

import csv
import hashlib
import sys
import tempfile
from pathlib import Path

from measure import CTXCAP, measure, print_growth

COPIES = 10
FILES = ("cmdad_anno.csv", "descriptions.csv", "casts.csv")


def renamed(video_id: str, copy: int) -> str:
    return hashlib.sha256(f"{video_id} {copy}".encode()).hexdigest()[: len(video_id)]


def copied(row: dict[str, str], copy: int) -> dict[str, str]:
    """The row for another film and video."""
    row = row | {"imdbid": f"{row['imdbid']}_{copy}"}
    if "videoid" in row:
        row["videoid"] = renamed(row["videoid"], copy)
    if "cmd_filename" in row:
        year, video_id = row["cmd_filename"].split("/")
        row["cmd_filename"] = f"{year}/{renamed(video_id, copy)}"
    return row


def multiply(raw: Path, larger: Path) -> None:
    larger.mkdir()
    for name in FILES:
        with (raw / name).open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
        with (larger / name).open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(copied(row, copy) for copy in range(COPIES) for row in rows)


def main(raw: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        larger = Path(scratch, "raw")
        multiply(raw, larger)
        one = measure(*CTXCAP, "build", "cmd-ad", raw, Path(scratch, "one"))
        many = measure(*CTXCAP, "build", "cmd-ad", larger, Path(scratch, "many"))
    print_growth("the rows", one, many)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
