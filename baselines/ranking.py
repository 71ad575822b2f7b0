"""BM25 over text and code, for the baselines that retrieve."""

import re
from collections.abc import Sequence

# Splits snake_case and camelCase, so that "add to cart" finds addToCart.
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_A-Za-z]+")


def words(text: str) -> list[str]:
    """The lower-case words of a text, with identifiers taken apart."""
    return [word.lower() for word in _WORD.findall(text)]


def rank(query: str, documents: Sequence[str]) -> list[tuple[int, float]]:
    """Every document's index and score, best first. Ties keep the documents' order."""
    import bm25s
    from bm25s.stopwords import STOPWORDS_EN

    corpus = [words(document) for document in documents]
    terms = sorted(set(words(query)).intersection(set().union(*corpus)) - set(STOPWORDS_EN))
    scores = [0.0] * len(corpus)
    if terms:
        index = bm25s.BM25()
        index.index(corpus, show_progress=False)
        scores = index.get_scores(terms).tolist()
    return sorted(enumerate(scores), key=lambda scored: -scored[1])
