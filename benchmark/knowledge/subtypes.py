"""An entity's finer type, where the words around it state one: "President Mugabe", "the city of Harare"."""

from collections.abc import Sequence


def _table(**words_of_subtype: str) -> dict[str, str]:
    return {word: subtype for subtype, words in words_of_subtype.items() for word in words.split()}


_SUBTYPES = {
    "PER": _table(
        President="president pres",
        Premier="premier chancellor pm",
        Minister="minister secretary",
        Legislator="senator sen congressman congresswoman rep representative lawmaker mp speaker",
        Governor="governor gov",
        Mayor="mayor",
        Candidate="candidate nominee",
        Leader="leader chief head",
        Diplomat="ambassador envoy diplomat",
        Spokesperson="spokesman spokeswoman spokesperson",
        Royal="king queen prince princess emperor sultan emir",
        Cleric="pope bishop archbishop cardinal imam ayatollah rabbi cleric reverend rev",
        General="general gen admiral adm marshal",
        Officer="colonel col major maj captain capt lieutenant lt sergeant sgt commander officer",
        Judge="judge justice magistrate",
        Lawyer="lawyer attorney prosecutor",
        Executive="chairman chairwoman ceo executive director founder",
        Scholar="professor prof scientist economist analyst researcher dr",
        Journalist="journalist reporter correspondent editor",
        Activist="activist campaigner dissident",
        Artist="actor actress singer artist musician author writer novelist filmmaker",
        Athlete="athlete player striker champion coach",
    ),
    "LOC": _table(
        City="city town capital",
        Village="village",
        Region="province region state county district",
        Country="republic kingdom",
        Island="island islands",
        Water="river lake sea ocean gulf bay",
        Mountain="mount mountain mountains volcano",
        Facility="airport port base camp square bridge palace stadium street",
    ),
    "ORG": _table(
        Party="party",
        Company="company firm inc corp co ltd plc airlines airways",
        Bank="bank",
        Government="ministry department government agency commission",
        Legislature="parliament congress senate assembly",
        Court="court tribunal",
        Military="army navy forces militia",
        Police="police",
        School="university college school institute",
        Union="union federation",
        Club="club team",
        Newspaper="newspaper",
    ),
}
# Two words that mean something other than their last.
_PHRASES = {"prime minister": "Premier", "secretary general": "Diplomat", "attorney general": "Lawyer"}
_APPOSITION = 5  # words


def subtype_of(entity_type: str, words: Sequence[str], span: range) -> str | None:
    table = _SUBTYPES.get(entity_type, {})
    before = [word for word in words[max(0, span.start - 4) : span.start] if word not in ".-"]
    name = [word for word in words[span.start : span.stop] if word.isalnum()]
    after = list(words[span.stop : span.stop + 1 + _APPOSITION])
    if entity_type != "PER":
        kind_of = before[-2:-1] if before[-1:] == ["of"] and entity_type == "LOC" else []
        stated = [*name[-1:], *name[:1]] if len(name) > 1 else []
        return next((table[word] for word in (*stated, *kind_of, *after[:1]) if word in table), None)
    phrases = [before[-2:], name[:1] if len(name) > 1 else []]
    if after[:1] == [","] and not {"and", "said", "told", "met"}.intersection(after[1:3]):
        apposition = after[1 : after.index(",", 1)] if "," in after[1:] else after[1:]
        phrases += [apposition[max(0, at - 1) : at + 1] for at in range(len(apposition))]
    return next(filter(None, (_PHRASES.get(" ".join(p)) or table.get(p[-1]) for p in phrases if p)), None)
