"""Replay: the recorded journey in a real browser that is fed from a snapshot alone."""

from cujbench.replay.overrides import Override
from cujbench.replay.player import Options, replay
from cujbench.replay.result import Difference, Note, Result, Verdict

__all__ = ["Difference", "Note", "Options", "Override", "Result", "Verdict", "replay"]
