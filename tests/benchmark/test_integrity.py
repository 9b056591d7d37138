import os

from ctxcap.benchmark import integrity
from ctxcap.benchmark.files import file_hash


def test_a_small_file_is_always_hashed(tmp_path):
    path = tmp_path / "shard"
    path.write_bytes(b"test rows")
    recorded = file_hash(path)
    assert integrity.has_hash(path, recorded)
    path.write_bytes(b"else rows")
    assert not integrity.has_hash(path, recorded)


def test_a_large_file_is_hashed_again_only_after_a_write(tmp_path, monkeypatch):
    hashed = []
    monkeypatch.setattr(integrity, "_ALWAYS_HASHED", 0)
    monkeypatch.setattr(integrity, "_SETTLED_SECONDS", -1)
    monkeypatch.setattr(integrity, "file_hash", lambda path: hashed.append(path) or file_hash(path))
    path = tmp_path / "shard"
    path.write_bytes(b"test rows")
    recorded = file_hash(path)
    assert integrity.has_hash(path, recorded)
    assert integrity.has_hash(path, recorded)
    assert len(hashed) == 1

    # As `cp -p` does it: the same size and the same time of modification.
    before = path.stat()
    while path.stat().st_ctime_ns == before.st_ctime_ns:
        path.write_bytes(b"else rows")
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert not integrity.has_hash(path, recorded)
