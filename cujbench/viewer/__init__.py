"""The web page for people. It shows labels, so it never faces an agent."""

from cujbench.viewer.app import create_app
from cujbench.viewer.library import Library, open_library

__all__ = ["Library", "create_app", "open_library"]
