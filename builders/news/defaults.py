"""The choices and defaults that News Video's commands and functions share. `--help` reads this, so it stays light."""

from typing import Literal

Query = Literal["tags", "tags+title"]
SplitBy = Literal["id", "date"]

WINDOW = 3  # the most days between a video and an article
CANDIDATES = 10  # pages to download for a video
ARTICLES = 3  # contexts of a video
MAX_DURATION = 120  # seconds
