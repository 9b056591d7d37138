"""How a News Video build's time and memory grow: a raw folder beside ten times its articles.

Usage: python perf/news_scaling.py RAW      (with videos.jsonl, and articles as JSON Lines)
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from measure import CTXCAP, measure, print_growth

COPIES = 10


def multiply(raw: Path, larger: Path) -> None:
    """Copies get a word of their own, so that the builder has to index them all."""
    (larger / "articles").mkdir(parents=True)
    shutil.copyfile(raw / "videos.jsonl", larger / "videos.jsonl")
    articles = [json.loads(line) for path in raw.glob("articles/**/*.jsonl") for line in path.read_bytes().splitlines()]
    for copy in range(COPIES):
        lines = (json.dumps(article | {"text": f"{article['text']} copy{copy}"}) for article in articles)
        (larger / "articles" / f"{copy}.jsonl").write_text("\n".join(lines))


def main(raw: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        multiply(raw, larger := Path(scratch, "raw"))
        one, many = (
            measure(*CTXCAP, "build", "news-video", folder, Path(scratch, "out"), "--knowledge", "none", runs=1)
            for folder in (raw, larger)
        )
    print_growth("the articles", one, many)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
