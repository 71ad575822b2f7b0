"""Hearth, the online shop. Only `src/` is frozen into snapshots."""
