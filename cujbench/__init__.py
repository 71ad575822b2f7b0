"""Freeze a failed user journey, serve it to any agent, and grade the diagnosis."""

from os import PathLike
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pandas import DataFrame

__all__ = ["load_run"]


def load_run(path: str | PathLike[str]) -> "DataFrame":
    """A run as a pandas frame: a row for each graded episode, with its label and every metric."""
    from cujbench.extras import require

    require("pandas")
    from cujbench.runs.frame import to_frame

    return to_frame(path)
