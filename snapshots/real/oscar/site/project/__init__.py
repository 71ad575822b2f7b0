"""The tea store."""
