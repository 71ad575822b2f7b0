"""Hearth's backend. Run a service with `python -m services.<name>`."""
