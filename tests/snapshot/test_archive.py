import json
import random
import zipfile

import pytest

from cujbench.snapshot import SnapshotError, archive, archives, find_snapshot, open_snapshot


def rewritten(source, target, changes):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for name, data in ({name: old.read(name) for name in old.namelist()} | changes).items():
            if data is not None:
                new.writestr(name, data)
    return target


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"network.har": b"{}"}, "network.har does not match its hash"),
        ({"network.har": None}, "network.har is missing"),
        ({"notes.txt": b""}, "notes.txt, which its manifest does not list"),
        ({"manifest.json": None}, "not a snapshot: manifest.json is missing"),
        ({"manifest.json": b"{"}, "manifest is damaged"),
        ({"manifest.json": b'{"format": 1}'}, "manifest is damaged .*alert"),
        ({"manifest.json": json.dumps({"format": 2, "new": 1})}, "newer format 2.*upgrade"),
    ],
)
def test_damage_is_named(tmp_path, incident_path, changes, cause):
    path = rewritten(incident_path, tmp_path / "bad.cuj", changes)
    with pytest.raises(SnapshotError, match=cause), open_snapshot(path) as snapshot:
        snapshot.verify()


def test_a_truncated_file_is_named(tmp_path, incident_path):
    (tmp_path / "cut.cuj").write_bytes(incident_path.read_bytes()[:-100])
    with pytest.raises(SnapshotError, match=r"cut\.cuj: it is truncated"):
        open_snapshot(tmp_path / "cut.cuj")


def test_a_flipped_byte_is_refused_or_changes_no_evidence(tmp_path, incident_path, incident):
    data, path, rng, refused = incident_path.read_bytes(), tmp_path / "f.cuj", random.Random(0), 0
    for position in [*rng.sample(range(len(data)), 200), *range(len(data) - 400, len(data))]:
        path.write_bytes(data[:position] + bytes([data[position] ^ 0xFF]) + data[position + 1 :])
        try:
            with open_snapshot(path) as snapshot:
                snapshot.verify()
                assert snapshot.digest == incident.digest
        except SnapshotError:
            refused += 1
    assert refused > 200


def test_an_archive_past_the_limit_is_refused_before_it_is_unpacked(incident_path, monkeypatch):
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(SnapshotError, match="the limit is"):
        open_snapshot(incident_path)


def test_a_corpus_finds_a_snapshot_by_id_whatever_its_file_is_called(tmp_path, incident):
    (tmp_path / "Monday.CUJ").write_bytes(incident.path.read_bytes())
    (tmp_path / "._Monday.CUJ").write_bytes(b"left by macOS")
    assert archives(tmp_path) == {incident.id: tmp_path / "Monday.CUJ"}
    with find_snapshot(incident.id, tmp_path) as found:
        assert found.digest == incident.digest
    with pytest.raises(SnapshotError, match="neither a file nor an id"):
        find_snapshot("cuj-nothing", tmp_path)
