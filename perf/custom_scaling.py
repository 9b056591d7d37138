"""How `build custom` grows: a raw folder beside one with ten copies of its clips.

Usage: python perf/custom_scaling.py RAW
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from ctxcap.builders.custom.table import read_table
from measure import CTXCAP, measure, print_growth

COPIES = 10


def multiply(raw: Path, larger: Path) -> None:
    """Copy the rows under new ids, and the files into a folder for each copy."""
    table = read_table(raw, {})
    (id_column,) = table.columns["id"]
    lines = []
    for copy in range(COPIES):
        shutil.copytree(raw, larger / str(copy))
        for _, fields in table.rows:
            renamed = {name: f"{copy}/{fields[name]}" for name in (id_column, *table.columns.get("video", []))}
            lines.append(json.dumps(fields | renamed))
    (larger / "captions.jsonl").write_text("\n".join(lines))


def main(raw: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        larger = Path(scratch, "raw")
        multiply(raw, larger)
        one = measure(*CTXCAP, "build", "custom", raw, Path(scratch, "one"))
        many = measure(*CTXCAP, "build", "custom", larger, Path(scratch, "many"))
    print_growth("the clips", one, many)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
