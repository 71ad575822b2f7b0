"""Outside formats to evidence, a file per format."""
