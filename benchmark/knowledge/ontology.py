"""The 33 event types of ACE 2005 and their roles."""

# The network predicts an argument's thematic role, whatever the type, so that rare types learn from common ones.
THEMATIC_ROLES = ("agent", "patient", "place", "instrument", "source", "goal", "judge", "beneficiary")

_JUDGED = {"judge": "Adjudicator", "patient": "Defendant"}
_PROSECUTED = {"agent": "Prosecutor", **_JUDGED}
_HARMED = {"agent": "Agent", "patient": "Victim", "instrument": "Instrument"}
_DONE_TO_PERSON = {"agent": "Agent", "patient": "Person"}
_DECIDED_FOR_PERSON = {"agent": "Entity", "patient": "Person"}
_JOURNEY = {"agent": "Agent", "source": "Origin", "goal": "Destination"}
_WITHOUT_PLACE = ("Acquit", "Extradite", "Merge-Org", "Nominate", "Transport")

ACE_ROLES: dict[str, dict[str, str]] = {
    event_type: roles if event_type in _WITHOUT_PLACE else roles | {"place": "Place"}
    for event_type, roles in {
        "Acquit": _JUDGED,
        "Appeal": {"agent": "Plaintiff", "judge": "Adjudicator"},
        "Arrest-Jail": _DONE_TO_PERSON,
        "Attack": {"agent": "Attacker", "patient": "Target", "instrument": "Instrument"},
        "Be-Born": {"patient": "Person"},
        "Charge-Indict": _PROSECUTED,
        "Convict": _JUDGED,
        "Declare-Bankruptcy": {"patient": "Org"},
        "Demonstrate": {"agent": "Entity"},
        "Die": _HARMED,
        "Divorce": {"patient": "Person"},
        "Elect": _DECIDED_FOR_PERSON,
        "End-Org": {"patient": "Org"},
        "End-Position": _DECIDED_FOR_PERSON,
        "Execute": _DONE_TO_PERSON,
        "Extradite": _JOURNEY,
        "Fine": {"judge": "Adjudicator", "patient": "Entity"},
        "Injure": _HARMED,
        "Marry": {"patient": "Person"},
        "Meet": {"agent": "Entity"},
        "Merge-Org": {"patient": "Org"},
        "Nominate": _DONE_TO_PERSON,
        "Pardon": _JUDGED,
        "Phone-Write": {"agent": "Entity"},
        "Release-Parole": _DECIDED_FOR_PERSON,
        "Sentence": _JUDGED,
        "Start-Org": {"agent": "Agent", "patient": "Org"},
        "Start-Position": _DECIDED_FOR_PERSON,
        "Sue": {"agent": "Plaintiff", **_JUDGED},
        "Transfer-Money": {"source": "Giver", "goal": "Recipient", "beneficiary": "Beneficiary"},
        "Transfer-Ownership": {
            "source": "Seller",
            "goal": "Buyer",
            "patient": "Artifact",
            "beneficiary": "Beneficiary",
        },
        "Transport": {**_JOURNEY, "patient": "Artifact", "instrument": "Vehicle"},
        "Trial-Hearing": _PROSECUTED,
    }.items()
}
EVENT_TYPES = tuple(ACE_ROLES)
ENTITY_TYPES = ("PER", "LOC", "ORG", "MISC")

# Valid in an annotation, though the extractor says Target and Victim for them.
_RARE_ROLES = {"Attack": ("Victim",), "Die": ("Person",)}
ROLES = {name: (*roles.values(), *_RARE_ROLES.get(name, ())) for name, roles in ACE_ROLES.items()}
