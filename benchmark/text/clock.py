"""Times as a clock shows them, read and written."""

import re

# Hours or the fraction may be missing. Subtitles and LSMDC's files part the fields with full stops too.
CLOCK = r"(?:(\d{1,4})[:.](?=\d+:|\d+\.\d+[,.]))?(\d{1,4})[:.](\d{1,2})(?:[,.:] ?(\d{1,9}))?"


def clock_seconds(text: str) -> float:
    """From a time such as 1:02:03.5 or 02:03. Like `float`, it raises ValueError if the text is not one."""
    found = re.fullmatch(CLOCK, text)
    if found is None:
        raise ValueError(f"{text!r} is not a time")
    hours, minutes, seconds, fraction = found.groups("0")
    return float(f"{3600 * int(hours) + 60 * int(minutes) + int(seconds)}.{fraction}")


def clock_time(seconds: float) -> str:
    """Such as 1:32:07."""
    minutes, second = divmod(round(max(seconds, 0)), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}"
