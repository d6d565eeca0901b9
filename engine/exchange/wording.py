"""Facts as an editor would put them, where the graph's own sentence is too terse."""

from storygraph.engine.graph.store import Row

_PREPOSITIONS = ("about", "against", "at", "by", "for", "from", "in", "of", "on", "over", "to", "under", "with")
_TAKE_TO = ("close", "heir", "hostile", "kin", "loyal")
_IN_THE_PAST = {
    "moves": (" leaves", " had left"),
    "dies": (" dies", " had died"),
    "revives": (" comes", " had come"),
    "gets": (" gets", " had got"),
    "loses": (" loses", " had lost"),
    "destroyed": (" is", " had been"),
    "restored": (" is", " had been"),
    "learns": (" learns", " had learnt"),
    "forgets": (" forgets", " had forgotten"),
    "happens": (" takes", " had taken"),
    "meets": (" meets", " had met"),
    "put": (" is left", " had been left"),
    "found": (" is found", " had been found"),
    "scheduled": (" is set", " had been set"),
    "cancelled": (" is called", " had been called"),
}


def related(who: object, term: str, to: object, over: bool = False) -> str:
    """A relation is whatever word its recorder chose: `parent`, `engaged`, `in love with` or `loves`."""
    words = term.casefold().split() or [""]
    if words[0].endswith("s") and not words[0].endswith(("ss", "us", "is", "'s", "’s")):
        return f"{who} {'no longer ' if over else ''}{term} {to}"
    joint = "" if words[-1] in _PREPOSITIONS else " to" if words[-1].endswith("ed") or words[-1] in _TAKE_TO else " of"
    return f"{who} is {'no longer ' if over else ''}{term}{joint} {to}"


def worded(row: Row, subject: str, other: str | None) -> str:
    """`row` is of `export/facts`, and the others are the names at the two ends of its edge."""
    verb, says, term = row["verb"], str(row["says"]), row["term"]
    if verb == "trait":
        # A claim's edge keeps only its sentence, which reads `name, key: value`.
        key, _, value = says.removeprefix(f"{subject}, ").partition(": ")
        joint = "is now" if row["change"] else "includes" if row["many"] else "is"
        return f"{subject}'s {term or key} {joint} {row['value'] or value}"
    if verb == "relates" and term:
        return related(subject, term, other, bool(row["ends"]))
    if verb == "causes" and other:
        return f"{subject} leads to {other}"
    if row["past"] and row["scene"] and verb in _IN_THE_PAST:
        return subject + says.removeprefix(subject).replace(*_IN_THE_PAST[verb], 1)
    if row["scene"] is None and row["edge"] in ("HOLDS", "KNOWS", "DIES_IN"):
        return f"{subject} " + {"gets": f"has {other}", "learns": f"knows “{other}”", "dies": "is dead"}[verb]
    return says
