"""Every service's address and pause. This module imports nothing, so that `--help` can read it."""

GITHUB_URL = "https://raw.githubusercontent.com"
WATCH_URL = "https://www.youtube.com/watch?v="
GDELT_URL = "https://data.gdeltproject.org/gdeltv2"
NYT_URL = "https://api.nytimes.com/svc/archive/v1"
WAYBACK_URL = "https://web.archive.org/web"

# Seconds between two requests. These are the defaults of --pause.
VIDEO_PAUSE = 12.0  # YouTube gives a guest about 300 videos an hour
ARTICLE_PAUSE = 1.0
SCREENPLAY_PAUSE = 2.0

# These hold whatever --pause says.
PINNED_FILE_PAUSE = 1.0
_SERVICE_PAUSES = {
    GDELT_URL: 0.1,
    NYT_URL: 12.5,  # it allows 5 requests a minute
    WAYBACK_URL: 2.5,  # it allows about 30 requests a minute
}

RESOLUTION = 360  # the most lines of a video


def pause_for(service_url: str, mirror_pause: float) -> float:
    """A service keeps its own pause, and a mirror of it gets the user's."""
    return _SERVICE_PAUSES.get(service_url.rstrip("/"), mirror_pause)
