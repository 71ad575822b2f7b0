"""Errors that have a meaning in HTTP."""


class ApiError(Exception):
    """Sent to the caller as `{"error": code, "message": message}`."""

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status = status
        self.code = code


class UpstreamError(Exception):
    """A call to another service failed. `status` is None if there was no answer."""

    def __init__(self, peer: str, problem: str, status: int | None = None) -> None:
        super().__init__(f"{peer} {problem}")
        self.status = status

    @property
    def transient(self) -> bool:
        return self.status in {None, 429, 502, 503, 504}


class UpstreamTimeoutError(UpstreamError):
    """The other service did not answer in time."""
