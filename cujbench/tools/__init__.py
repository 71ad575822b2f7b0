"""The tools that agents investigate with, and the episode that records their calls."""

from cujbench.tools.diagnosis import Block, Diagnosis
from cujbench.tools.episode import DEFAULT_BUDGET, Episode
from cujbench.tools.paging import encode
from cujbench.tools.profiles import profile_tools, tools_digest
from cujbench.tools.record import Call, Ending, EpisodeRecord, Usage
from cujbench.tools.registry import PROFILES, ToolError
from cujbench.tools.submit import SUBMIT

__all__ = [
    "DEFAULT_BUDGET",
    "PROFILES",
    "SUBMIT",
    "Block",
    "Call",
    "Diagnosis",
    "Ending",
    "Episode",
    "EpisodeRecord",
    "ToolError",
    "Usage",
    "encode",
    "profile_tools",
    "tools_digest",
]
