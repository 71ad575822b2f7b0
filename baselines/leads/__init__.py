"""Where `bm25` starts on a failed journey: the evidence's leads, and their places in the source."""
