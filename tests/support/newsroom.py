"""Invented videos and articles on a local site."""

import io
import json
import zipfile

from videos import write_video

TOWNS = ("Velmouth", "Ostrane", "Kelbrook", "Tarnwick", "Marlesk", "Dunvarro", "Pellam", "Corvane")
GDELT_FILE = "/gdelt/20160510121500.export.CSV.zip"
MENTIONS_FILE = "/gdelt/20160510130000.mentions.CSV.zip"


def article(town, text="The port stayed shut all day, and the ferries waited outside for the boats to move away. "):
    paragraphs = "".join(f"<p>{town}, part {number}. {text}</p>" for number in range(3))
    return (
        f"<html><head><title>News of {town}</title></head><body><article>{paragraphs}</article></body></html>".encode()
    )


def description(town):
    return f"Fishermen block the harbour of {town} in a quarrel over quotas."


def zipped(rows):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("table.CSV", "\n".join("\t".join(row) for row in rows))
    return data.getvalue()


def events(*urls, place=""):
    """One of GDELT's events files, whose events are numbered from 1."""
    return zipped([str(number), *[""] * 51, place, *[""] * 7, url] for number, url in enumerate(urls, start=1))


def mentions(*urls, event=1):
    """One of GDELT's mentions files."""
    return zipped([str(event), "", "", "1", "", url, *[""] * 10] for url in urls)


def put_video(site, name, data, /, **about):
    about = {
        "@context": "https://schema.org",
        "@type": "VideoObject",
        "name": f"Title {name}",
        "description": f"A heron nests on hall {name}.",
        "uploadDate": "2016-05-10T09:00:00Z",
        "contentUrl": f"{site.url}/media/{name}.mp4",
        **about,
    }
    page = f'<html><script type="application/ld+json">{json.dumps(about)}</script></html>'
    site.pages[f"/{name}"] = [(200, {"Content-Type": "text/html"}, page.encode())]
    site.pages[f"/media/{name}.mp4"] = [(200, {"Content-Type": "video/mp4"}, data)]


def open_newsroom(site, raw):
    """A video and an article for each town, with the videos' list in `raw`. Gives the options for the articles."""
    raw.mkdir()
    data = write_video(raw.parent / "clip.mp4", range(25)).read_bytes()
    for town in TOWNS:
        put_video(site, town, data, name=f"Blockade at {town}", description=description(town), keywords=town)
        site.pages[f"/news/{town}"] = article(town)
    site.pages[GDELT_FILE] = events(*(f"{site.url}/news/{town}" for town in TOWNS))
    (raw / "urls.txt").write_text("".join(f"{site.url}/{town}\n" for town in TOWNS))
    mirrors = ["--gdelt-url", f"{site.url}/gdelt", "--wayback-url", f"{site.url}/wayback"]
    return [*mirrors, "--outlets", "127.0.0.1", "--window", "0", "--pause", "0"]


def asked(site, prefix=""):
    """The paths that the site was asked for, in order."""
    return [path for path, _, _ in site.requests if path.startswith(prefix)]
