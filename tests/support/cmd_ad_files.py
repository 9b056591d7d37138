"""Invented files in the form of CMD-AD's."""

import csv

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
    return raw
