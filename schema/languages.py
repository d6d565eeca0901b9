"""The twelve languages, as story.toml may name them."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

Unit = Literal["words", "characters"]


@dataclass(frozen=True)
class Language:
    code: str
    name: str
    own_name: str
    also: str = ""  # its three-letter codes and other names
    unit: Unit = "words"
    per_word: float = 1  # about how many of its units say what one English word does
    counts_spaces: bool = False
    direction: Literal["ltr", "rtl"] = "ltr"

    @property
    def measure(self) -> str:
        """The unit, as a prompt should put it."""
        return f"{self.unit}, counting spaces" if self.counts_spaces else self.unit

    def length_for(self, words: int) -> int:
        """A round length that holds about as much as so many English words."""
        return words if self.unit == "words" else int(round(words * self.per_word, -2 if words > 100 else -1))


LANGUAGES = (
    Language("en", "English", "English", "eng"),
    Language("es", "Spanish", "español", "spa castellano"),
    Language("fr", "French", "français", "fra fre"),
    Language("de", "German", "Deutsch", "deu ger"),
    Language("it", "Italian", "italiano", "ita"),
    Language("pt", "Portuguese", "português", "por"),
    Language("ru", "Russian", "русский", "rus"),
    Language("ja", "Japanese", "日本語", "jpn", "characters", 2.2),
    Language("zh", "Chinese", "中文", "zho chi mandarin 汉语 漢語", "characters", 1.7),
    Language("ko", "Korean", "한국어", "kor 한국말", "characters", 2.8, counts_spaces=True),
    Language("ar", "Arabic", "العربية", "ara عربي", direction="rtl"),
    Language("hi", "Hindi", "हिन्दी", "hin हिंदी"),
)
CHOICES = ", ".join(f"{language.name} ({language.code})" for language in LANGUAGES)
_RIGHT_TO_LEFT = ("arz", "ckb", "dv", "fa", "he", "ps", "sd", "ug", "ur", "yi")
_RIGHT_TO_LEFT_SCRIPTS = ("adlm", "arab", "aran", "hebr", "nkoo", "syrc", "thaa")


def language_of(code: str) -> Language:
    """A story may be in any language. One that is not among the twelve is counted in words."""
    plain = code.partition("-")[0]
    known = next((language for language in LANGUAGES if language.code == plain), None)
    name = f"the language whose ISO code is “{code}”"
    script = re.match(r"\w+-([a-z]{4})\b", code.lower())
    is_leftward = script[1] in _RIGHT_TO_LEFT_SCRIPTS if script else plain in _RIGHT_TO_LEFT
    return known or Language(plain, name, code, direction="rtl" if is_leftward else "ltr")


def iso_code(given: str) -> str | None:
    """From any ISO code, or the name of one of the twelve. A region is kept, as in `pt-BR`."""
    head, *region = given.strip().replace("_", "-").split("-")
    head = _folded(head)
    for language in LANGUAGES:
        if head in _folded(f"{language.name} {language.own_name} {language.also}").split():
            head = language.code
    code = "-".join([head, *region])
    return code if re.fullmatch(r"[a-z]{2,3}(?:-[A-Za-z0-9]{1,8})*", code) else None


def _folded(name: str) -> str:
    """`Espanol` is `español`."""
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name).casefold())
