"""The pages and snippets of the community garden."""
