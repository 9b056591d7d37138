"""Why a video, or a span of it, cannot be used."""

from ..errors import InputError


class VideoError(InputError):
    """`reason` is a fixed word or two, to count by. `detail` names the file, the cause and the next step."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail

    def __str__(self) -> str:
        return self.detail
