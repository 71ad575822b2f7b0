"""Small snapshots with the labels of real bugs, and runs on them that need no agent."""

from pathlib import Path

from cujbench.corpus.entries import read_corpus
from cujbench.corpus.labels import write_label
from cujbench.episode import Episode
from cujbench.grading.labels import CausalBlock, Cause, ControlRun, Injection, Label, Release
from cujbench.runs import Recorder
from cujbench.snapshot import Component, Evidence, Log, Taxonomy, freeze, open_snapshot
from cujbench.tools import SUBMIT
from tests.incident import at

ANSWER = {"component": "app", "layer": "backend", "type": "data"}
VIEW = "".join(f"def view_{n}(request):\n" + "    step()\n" * 9 for n in range(4))
SOURCE = {f"wiki/views/part{n}.py": VIEW.encode() for n in range(12)}
SOURCE["wiki/models.py"] = b"field = 1\n" * 200


def traceback(*places):
    """Each place is a path and a line, outermost first."""
    frames = "".join(f'  File "{file}", line {line}, in f\n    step()\n' for file, line in places)
    return f"Traceback (most recent call last):\n{frames}KeyError: 'title'"


def add_bug(corpus, n, file=None, line=13, source=None, log="served", release=None, **fields):
    """Bug `n` is one line of the second function of a file of its own."""
    path = corpus / "archives" / f"{n}.cuj"
    observed = Evidence(
        alert=f"Journey {n} failed.",
        taxonomy=Taxonomy(components=[Component(name="app")]),
        logs=[Log(ts=at(n), service="app", severity="ERROR", body=log)],
        source=SOURCE | (source or {}),
    )
    freeze(observed, path)
    file = file or f"wiki/views/part{n}.py"
    block = CausalBlock(file=file, start_line=line, end_line=line + 1, function="view_1")
    versions = {"package": "wiki", "buggy": f"2.{n}.0", "fixed": f"2.{n}.1"}
    control = ControlRun(faults=(), steps_passed=3, symptom=False)
    with open_snapshot(path) as snapshot:
        known = {
            "snapshot": snapshot.id,
            "digest": snapshot.digest,
            "release": Release(**versions | (release or {})),
            "scenario": f"lost-title-{n}",
            "template": f"lost-title-{n}",
            "app": "wiki",
            "family": "release",
            "split": "dev",
            "injection": Injection(
                by="test", causes=(Cause(**ANSWER, blocks=(block,)),), controls=(control,)
            ),
        }
    write_label(label := Label(**known | fields), corpus)
    return label


def make_bugs(corpus, count=6):
    for n in range(count):
        add_bug(corpus, n)
    return corpus


def play(out, corpus, profile, answers):
    """For each bug in turn: the first and last line to submit, () for none, or None to give up."""
    entries = sorted(read_corpus(corpus).values(), key=lambda entry: entry.path)
    with Recorder(Path(out), connection="http", corpus=corpus) as recorder:
        for entry, lines in zip([e for e in entries if e.label.release], answers, strict=True):
            with open_snapshot(entry.path) as snapshot:
                episode, file = Episode(snapshot, profile), entry.label.causes[0].blocks[0].file
                if lines is not None:
                    block = dict(zip(("start_line", "end_line"), lines, strict=False), file=file)
                    episode.call(SUBMIT, **ANSWER, blocks=[block] if lines else [])
                recorder.save(episode.end(), agent="mine")
