"""docs/score.md, run as written on invented captions, with a seeded F-coref and a judge on loopback."""

from itertools import product
from pathlib import Path

import pytest
from chat_server import ChatServer, completion
from manual import blocks, follow
from published import write_cmd_ad, write_table

import ctxcap

FILMS = {"tt01": ("Mara", "harbour"), "tt02": ("Odo", "bakery"), "tt03": ("Quill", "storm")}
ACTS = (
    "unties the small boat",
    "lifts a tray of loaves",
    "waves at the guard",
    "sits by the fire",
    "runs down the pier",
)


def write_files():
    """A folder named cmd-ad stands in for the published set."""
    rows = [
        (f"{FILMS[film][0]} {act}.", start, start + 1, FILMS[film][1], film)
        for start, (film, act) in enumerate(product(FILMS, ACTS))
    ]
    ctxcap.build_cmd_ad(write_cmd_ad(Path("raw"), rows), "cmd-ad")
    for name, words in (("ours.csv", 4), ("theirs.csv", 2)):
        lines = [[film, text, " ".join(text.split()[: words + n % 2])] for text, n, _, _, film in reversed(rows)]
        write_table(Path(name), ["vid", "text_gt", "text_gen"], lines)


def test_from_a_csv_to_the_table_and_a_reward(command, hub, tmp_path, monkeypatch, capsys):
    pytest.importorskip("spacy")
    from tiny_coref import write_checkpoint

    monkeypatch.chdir(tmp_path)
    write_files()
    steps = blocks("docs/score.md")
    with ChatServer() as server:
        server.answer = lambda body: completion("3")
        monkeypatch.setenv("CTXCAP_JUDGE_SERVER", server.url)
        monkeypatch.setenv("CTXCAP_JUDGE_MODEL", "a-judge")
        monkeypatch.setenv("CTXCAP_COREF_MODEL", str(write_checkpoint(tmp_path / "coref")))
        printed = follow(steps, command) + capsys.readouterr().out

    assert [block.code for block in steps if block.language == "text" and block.code not in printed] == [], printed
    assert all(title in printed for title in ("Recall@1/5 &", "CRITIC &", "LLM judge", "names (control) &"))
    assert len(Path("items.jsonl").read_text().splitlines()) == 30
