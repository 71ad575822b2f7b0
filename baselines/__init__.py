"""The shipped agents, loaded by entry point as anyone else's would be."""
