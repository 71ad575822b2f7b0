"""The tool registry over HTTP and MCP."""

from tool_server.app import create_app
from tool_server.command import CommandAgent
from tool_server.episodes import Episodes, Identity, Recorder
from tool_server.server import listen, serve, serving, url_of
from tool_server.stdio import serve_stdio

__all__ = [
    "CommandAgent",
    "Episodes",
    "Identity",
    "Recorder",
    "create_app",
    "listen",
    "serve",
    "serve_stdio",
    "serving",
    "url_of",
]
