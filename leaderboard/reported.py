"""The papers' own figures, as printed."""

from dataclasses import dataclass

CAVEAT = (
    "Reported on unpublished splits, with the authors' own contexts and extractors. "
    "These figures were not rescored, and are not comparable with those above."
)


@dataclass(frozen=True)
class Reported:
    source: str
    metrics: tuple[str, ...]
    models: dict[str, tuple[float | None, ...]]


_FILM_METRICS = ("Name recovery", "METEOR", "ROUGE-L", "CIDEr")

REPORTED = {
    "news-video": [
        Reported(
            "Whitehead et al. 2018, Table 2",
            ("METEOR", "ROUGE-L", "Entity F1, manual", "Entity F1, auto", "Event F1, manual", "Event F1, auto"),
            {
                "Article-only": (8.6, 13.2, 8.7, 8.5, 1.9, 3.6),
                "VD": (9.1, 17.9, 2.5, 1.5, 1.0, 7.3),
                "VD + entity pointer": (9.7, 18.1, 15.3, 13.6, 5.7, 7.0),
                "VD + knowledge gate": (9.8, 18.5, 10.2, 10.7, 6.7, 8.3),
                "Entity pointer + knowledge gate": (10.1, 18.7, 23.7, 20.9, 2.2, 9.9),
                "KaVD": (10.2, 18.9, 22.1, 19.7, 9.6, 8.9),
            },
        ),
        Reported(
            "Rimle et al. 2020, Table II",
            ("METEOR", "ROUGE-L", "CIDEr"),
            {
                "KaVD, from Whitehead et al.": (10.2, 18.9, None),
                "Video-only": (7.1, 16.4, 10.2),
                "Article-only": (9.3, 17.2, 20.5),
                "S2VT-Pointer": (10.8, 18.6, 25.7),
            },
        ),
    ],
    "lsmdc-context-ad": [
        Reported(
            "Rimle et al. 2020, Table III",
            _FILM_METRICS,
            {"Video-only": (None, 3.4, 10.1, 5.2), "S2VT-Pointer": (37.4, 5.8, 14.0, 15.3)},
        )
    ],
    "lsmdc-context-script": [
        Reported(
            "Rimle et al. 2020, Table IV",
            _FILM_METRICS,
            {"Video-only": (None, 3.5, 10.1, 4.7), "S2VT-Pointer": (60.0, 13.8, 25.3, 13.4)},
        )
    ],
}
