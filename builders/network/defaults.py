"""The defaults that commands and functions share. This module imports nothing, so that `--help` can read it."""

# In seconds.
VIDEO_PAUSE = 12.0  # YouTube gives a guest about 300 videos an hour
ARTICLE_PAUSE = 1.0
SCREENPLAY_PAUSE = 2.0

RESOLUTION = 360  # the most lines of a video
WAYBACK_URL = "https://web.archive.org/web"
GITHUB_URL = "https://raw.githubusercontent.com"
