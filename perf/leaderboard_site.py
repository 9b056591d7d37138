"""An open leaderboard's site with 30 systems, at 1,000 items and at 10,000. It needs Chromium and Playwright.

Usage: python perf/leaderboard_site.py DATASET    (one whose test split has names, such as cmd-ad)

The items repeat the dataset's rows. A system's caption for an item is the reference of another in its group.
All times are processor times.
"""

import json
import os
import random
import shutil
import sys
import tempfile
import time
from collections import defaultdict
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from ctxcap.benchmark.dataset.folder import open_split
from playwright.sync_api import CDPSession, sync_playwright

import ctxcap

SYSTEMS = 30
SIZES = (1_000, 10_000)
RUNS = 3

SEARCH = "byId('search').value = {!r}; byId('search').dispatchEvent(new Event('input', {{ bubbles: true }}))"
ACTIONS = {
    "first search": SEARCH.format("turns the"),
    "next search": SEARCH.format("door"),
    "next items": "byId('next').click()",
    "sort": "document.querySelector('[data-key=Model]').click()",
}


def write_files(rows: list[dict], size: int, folder: Path) -> None:
    rng = random.Random(0)
    captions_of_group = defaultdict(list)
    for row in rows:
        captions_of_group[row["group"]].append(row["caption"])
    items = [row | {"id": f"{row['id']}-{number}"} for number, row in enumerate(islice(cycle(rows), size))]
    (folder / "references.jsonl").write_text("\n".join(map(json.dumps, items)))
    (folder / "systems").mkdir()
    for system in range(SYSTEMS):
        lines = [{"id": item["id"], "caption": rng.choice(captions_of_group[item["group"]])} for item in items]
        (folder / f"systems/system-{system}.jsonl").write_text("\n".join(map(json.dumps, lines)))


def seconds_to_build(folder: Path, out: Path | None) -> float:
    start = time.process_time()
    ctxcap.build_leaderboard(
        folder / "systems", folder / "references.jsonl", metrics=["name_f1@1"], out=out, show_references=True
    )
    return time.process_time() - start


def busy_milliseconds(session: CDPSession) -> float:
    """The processor time that the page's main thread has used so far."""
    metrics = session.send("Performance.getMetrics")["metrics"]
    return 1000 * next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime")


def milliseconds_in_browser(site: Path) -> dict[str, float]:
    """For each action, until its result is laid out; the median of some runs."""
    times = defaultdict(list)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for _ in range(RUNS):
            page = browser.new_page(offline=True)
            page.goto(site.as_uri(), timeout=0)
            session = page.context.new_cdp_session(page)
            session.send("Performance.enable")
            start = busy_milliseconds(session)
            page.reload(timeout=0)  # the clock starts only once the page has its process
            for name, action in ({"open": ""} | ACTIONS).items():
                page.evaluate(f"{action}; document.body.offsetHeight")
                end = busy_milliseconds(session)
                times[name].append(end - start)
                start = end
            page.close()
    return {name: median(values) for name, values in times.items()}


def main(dataset: Path) -> None:
    rows = open_split(dataset).rows("id", "caption", "names", "group")
    for size in SIZES:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            os.environ["CTXCAP_CACHE"] = str(folder / "cache")
            write_files(rows, size, folder)
            seconds_to_build(folder, out=None)  # fills the cache of scores
            ranking = seconds_to_build(folder, out=None)
            writing = seconds_to_build(folder, out=folder / "site") - ranking
            site = folder / "site/index.html"
            times = ", ".join(f"{name} {value:.0f} ms" for name, value in milliseconds_in_browser(site).items())
            print(f"{size:,} items: {site.stat().st_size / 1e6:.1f} MB, written in {writing:.1f} s; {times}.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
