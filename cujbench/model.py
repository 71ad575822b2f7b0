"""The base of every value that crosses a boundary."""

from pydantic import BaseModel, ConfigDict


class Model(BaseModel):
    """Frozen, and strict about field names so that a typing slip is never ignored."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)
