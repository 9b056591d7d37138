"""Invented files in the form of the published sets', and a mirror that serves them."""

import csv
import json
from operator import setitem

from ctxcap.benchmark.files import file_hash
from ctxcap.builders.registry import find_builder

SETS = ("cmd-ad", "mad-eval", "tv-ad")

VIDEOS = {"harbour": "-aB_c123456", "storm": "Storm_00002", "bakery": "bakery00003"}

CAPTIONS = [
    # text, scaled_start, scaled_end, video, film
    ("Mara Voss unties the boat.", -0.25, 2.0, "harbour", "tt01"),
    ('"Stop", signs Dr. Élan, and Mara\'s hand drops.', 1.0, 3.0, "harbour", "tt01"),
    ("Guard dogs circle a guard.", 2.0, 4.0, "storm", "tt01"),
    ("Odo kneads the dough.", 0.5, 2.5, "bakery", "tt02"),
    ("She smiles.", 3.0, 5.0, "bakery", "tt02"),
]
DESCRIPTIONS = {
    "harbour": "Mara steals a boat, and Élan tries to stop her.",
    "storm": "A storm traps the crew.",
    "bakery": "Odo bakes for the last time.",
}
CASTS = {
    "tt01": {"Ann Lee": "Mara Voss       (as Annie Lee)", "Bo O'Day": "Dr. Elan /    Night Guard", "Cy": "Sailor #1"},
    "tt02": {"Di Roe": "Odo       (voice)"},
}


def write_table(path, header, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])


def write_cmd_ad(raw, captions=CAPTIONS):
    raw.mkdir(parents=True, exist_ok=True)
    header = ["text", "start", "end", "scaled_start", "scaled_end", "cmd_filename", "imdbid", "movie_title"]
    rows = [
        [text, start + 900, end + 900, start, end, f"2014/{VIDEOS[video]}", film, f"Film {film}"]
        for text, start, end, video, film in captions
    ]
    write_table(raw / "cmdad_anno.csv", header, rows)
    described = [["tt00", VIDEOS[video], text] for video, text in DESCRIPTIONS.items()]
    write_table(raw / "descriptions.csv", ["imdbid", "videoid", "description"], [["tt09", "x" * 11, "No."], *described])
    # As in the published file, one film comes twice and one has no cast.
    write_table(raw / "casts.csv", ["imdbid", "cast"], [*CASTS.items(), ["tt02", CASTS["tt02"]], ["tt09", ""]])
    (raw / "cast_list_for_eval.json").write_text(json.dumps({"tt01": ["Mara Voss", "Dr. Élan"], "tt02": ["Odo"]}))
    return raw


def write_bank(path, films):
    bank = {
        film: [{"id": "nm1", "name": name, "role": role} for name, role in CASTS[cast].items()] for film, cast in films
    }
    path.write_text(json.dumps(bank))


def write_mad_eval(raw):
    header = ["movie", "sentence", "movie_duration", "start", "end", "imdbid", "lsmdc_filename", "start_hms", "end_hms"]
    rows = []
    for start, (text, _, _, _, imdb_id) in zip((1, 3, 2, 1, 2), CAPTIONS, strict=True):  # not in time order
        film = {"tt01": "1901_Gull_Rock", "tt02": "1902_The_Early_Loaf"}[imdb_id]
        times = [f"00.00.0{second}.000" for second in (start, start + 1)]
        rows.append([film, text, 60, start, start + 1, imdb_id, f"{film}_{'-'.join(times)}", *times])
    write_table(raw / "madeval_anno.csv", header, rows)
    write_bank(raw / "MAD_charbank_2023mar.json", [("1901_Gull_Rock", "tt01"), ("1902_The_Early_Loaf", "tt02")])


def write_tv_ad(raw):
    header = ["text", "start", "end", "imdbid", "imdbid_pe", "tvad_name", "tvad_index"]
    names = {"tt01": "friends_s01e01_seg01_clip_00", "tt02": "s02e03-04_seg01_clip_00"}
    rows = [
        [text, 10 * n, 10 * n + 2, "tt00", episode, names[episode], [n + 1, n + 1, n + 2, n + 3]]
        for n, (text, _, _, _, episode) in enumerate(CAPTIONS)
    ]
    write_table(raw / "tvad_anno.csv", header, rows)
    write_bank(raw / "tvad_charbank.json", [("tt01", "tt01"), ("tt02", "tt02")])


def pin(source, setitem=setitem):
    """Have ctxcap take the files in `source` for the published ones. Gives their bytes by their addresses."""
    pages = {}
    for name in SETS:
        for file in find_builder(name).files:
            setitem(vars(file), "sha256", file_hash(source / file.name))
            pages[f"/{file.folder}/{file.name}"] = (source / file.name).read_bytes()
    return pages
