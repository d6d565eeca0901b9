"""The languages that a book can be planned and written in, and how their writers count its length."""

from dataclasses import dataclass
from typing import Literal

from storygraph.engine.errors import BadInput


@dataclass(frozen=True)
class Language:
    code: str
    name: str
    own_name: str
    unit: Literal["words", "characters"] = "words"
    direction: Literal["ltr", "rtl"] = "ltr"


LANGUAGES = (
    Language("en", "English", "English"),
    Language("es", "Spanish", "español"),
    Language("fr", "French", "français"),
    Language("de", "German", "Deutsch"),
    Language("it", "Italian", "italiano"),
    Language("pt", "Portuguese", "português"),
    Language("ru", "Russian", "русский"),
    Language("ja", "Japanese", "日本語", "characters"),
    Language("zh", "Chinese", "中文", "characters"),
    Language("ko", "Korean", "한국어", "characters"),
    Language("ar", "Arabic", "العربية", direction="rtl"),
    Language("hi", "Hindi", "हिन्दी"),
)


def language_of(code: str) -> Language:
    """A story may be in any language. One that is not among the twelve is counted in words."""
    plain = code.partition("-")[0]
    other = Language(plain, f"the language whose ISO code is “{code}”", code)
    return next((language for language in LANGUAGES if language.code == plain), other)


def language_code(given: str) -> str:
    """From the name or the code of one of the twelve. A code keeps its region, as in `pt-BR`."""
    head, *region = given.strip().replace("_", "-").split("-")
    for language in LANGUAGES:
        if head.casefold() in (language.code, language.name.casefold(), language.own_name.casefold()):
            return "-".join([language.code, *region])
    choices = ", ".join(f"{language.name} ({language.code})" for language in LANGUAGES)
    raise BadInput(f"'{given}' is not a language that storygraph writes in. It may be: {choices}.")
