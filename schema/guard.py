"""story.toml's [guard]"""

from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator

from storygraph.schema.fields import AnyCase, Part, Texts

MAX_PHRASES, MAX_PHRASE_LENGTH = 10_000, 200

GuardRule = Literal[
    "refused",
    "language",
    "tense",
    "person",
    "stock-phrase",
    "cliche",
    "tics",
    "opening",
    "ending",
    "overused",
    "length",
]


def _phrases(given: tuple[str, ...]) -> tuple[str, ...]:
    if len(given) > MAX_PHRASES:
        raise ValueError(f"a list holds at most {MAX_PHRASES:,} phrases")
    for phrase in given:
        if len(phrase) > MAX_PHRASE_LENGTH or not any(map(str.isalnum, phrase)):
            raise ValueError(
                f"'{phrase[:40]}' is not a phrase: one has a word, and {MAX_PHRASE_LENGTH} characters at most"
            )
    return given


Phrases = Annotated[Texts, AfterValidator(_phrases)]


class Guard(Part):
    cliches: Phrases = ()  # beside the language's own
    refuse: Phrases = ()  # beside those that the poetics refuse
    allow: Phrases = ()
    off: Annotated[tuple[GuardRule, ...], BeforeValidator(lambda one: [one] if isinstance(one, str) else one)] = ()
    tense: Annotated[Literal["past", "present"] | None, AnyCase] = None  # where the poetics do not say
    person: Annotated[Literal["first", "third"] | None, AnyCase] = None
