"""Building a corpus from recipes: whatever it still lacks is captured."""

import math
import os
import shutil
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from cujbench.capture.batch import capture_all
from cujbench.capture.pipeline import Options, check_browser, prepare
from cujbench.corpus.folders import REFUSED, archive_file, cache_folder
from cujbench.real.recipes import Recipe, cost_of

_say = partial(print, file=sys.stderr, flush=True)


def build(chosen: Sequence[Recipe], corpus: Path, jobs: int = 1) -> list[str]:
    """Print each new archive's path, and progress to stderr. Returns the bugs that failed."""
    queue = [
        prepared
        for prepared in prepare([recipe.path for recipe in chosen], corpus)
        if not any(archive_file(corpus, snapshot).is_file() for snapshot in prepared.earlier)
    ]
    if built := len(chosen) - len(queue):
        _say(f"{corpus} already has {built} of the {len(chosen)} bugs.")
    if not queue:
        return []
    names = {prepared.scenario.name for prepared in queue}
    cost, cache = cost_of([recipe for recipe in chosen if recipe.name in names]), cache_folder()
    at_once = min(jobs, len(queue), os.cpu_count() or 1)
    _say(
        f"Building {len(queue)} of the real bugs, {at_once} at a time, takes about",
        f"{math.ceil(cost.seconds / at_once / 60)} min and",
        f"{cost.megabytes / 1000:.1f} GB of disk, most of it in the cache {cache}.",
        "If you stop it, the same command goes on from there.",
    )
    free = shutil.disk_usage(next(up for up in (cache, *cache.parents) if up.exists())).free
    if free < cost.megabytes * 10**6:
        _say(f"Only {free / 10**9:.1f} GB is free there. CUJBENCH_CACHE names another folder.")
    check_browser()
    return capture_all(queue, Options(corpus=corpus, refused=corpus / REFUSED), jobs)
