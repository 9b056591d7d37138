"""The 33 event types of ACE 2005 and their roles."""

# The network predicts what part an argument plays, whatever the type, so that rare types learn from common ones.
PARTS = ("doer", "undergoer", "place", "means", "origin", "goal", "judge", "beneficiary")

_JUDGED = {"judge": "Adjudicator", "undergoer": "Defendant"}
_PROSECUTED = {"doer": "Prosecutor", **_JUDGED}
_HARMED = {"doer": "Agent", "undergoer": "Victim", "means": "Instrument"}
_DONE_TO_PERSON = {"doer": "Agent", "undergoer": "Person"}
_DECIDED_FOR_PERSON = {"doer": "Entity", "undergoer": "Person"}
_JOURNEY = {"doer": "Agent", "origin": "Origin", "goal": "Destination"}
_WITHOUT_PLACE = ("Acquit", "Extradite", "Merge-Org", "Nominate", "Transport")

ROLE_OF_PART: dict[str, dict[str, str]] = {
    event_type: roles if event_type in _WITHOUT_PLACE else roles | {"place": "Place"}
    for event_type, roles in {
        "Acquit": _JUDGED,
        "Appeal": {"doer": "Plaintiff", "judge": "Adjudicator"},
        "Arrest-Jail": _DONE_TO_PERSON,
        "Attack": {"doer": "Attacker", "undergoer": "Target", "means": "Instrument"},
        "Be-Born": {"undergoer": "Person"},
        "Charge-Indict": _PROSECUTED,
        "Convict": _JUDGED,
        "Declare-Bankruptcy": {"undergoer": "Org"},
        "Demonstrate": {"doer": "Entity"},
        "Die": _HARMED,
        "Divorce": {"undergoer": "Person"},
        "Elect": _DECIDED_FOR_PERSON,
        "End-Org": {"undergoer": "Org"},
        "End-Position": _DECIDED_FOR_PERSON,
        "Execute": _DONE_TO_PERSON,
        "Extradite": _JOURNEY,
        "Fine": {"judge": "Adjudicator", "undergoer": "Entity"},
        "Injure": _HARMED,
        "Marry": {"undergoer": "Person"},
        "Meet": {"doer": "Entity"},
        "Merge-Org": {"undergoer": "Org"},
        "Nominate": _DONE_TO_PERSON,
        "Pardon": _JUDGED,
        "Phone-Write": {"doer": "Entity"},
        "Release-Parole": _DECIDED_FOR_PERSON,
        "Sentence": _JUDGED,
        "Start-Org": {"doer": "Agent", "undergoer": "Org"},
        "Start-Position": _DECIDED_FOR_PERSON,
        "Sue": {"doer": "Plaintiff", **_JUDGED},
        "Transfer-Money": {"origin": "Giver", "goal": "Recipient", "beneficiary": "Beneficiary"},
        "Transfer-Ownership": {
            "origin": "Seller",
            "goal": "Buyer",
            "undergoer": "Artifact",
            "beneficiary": "Beneficiary",
        },
        "Transport": {**_JOURNEY, "undergoer": "Artifact", "means": "Vehicle"},
        "Trial-Hearing": _PROSECUTED,
    }.items()
}
EVENT_TYPES = tuple(ROLE_OF_PART)
ENTITY_TYPES = ("PER", "LOC", "ORG", "MISC")

# Valid in an annotation, though the extractor says Target and Victim for them.
_RARE_ROLES = {"Attack": ("Victim",), "Die": ("Person",)}
ROLES = {name: (*roles.values(), *_RARE_ROLES.get(name, ())) for name, roles in ROLE_OF_PART.items()}
