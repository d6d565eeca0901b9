"""What a language does to a name, and so what must change with it: capitals, endings, particles and articles."""

import re
from dataclasses import dataclass

# Each particle after a final consonant, and after a vowel.
_PARTICLES = (
    ("이었", "였"), ("이에요", "예요"), ("으로", "로"), ("은", "는"), ("을", "를"), ("과", "와"), ("아", "야"),
    ("이랑", "랑"), ("이라", "라"), ("이나", "나"), ("이여", "여"), ("이며", "며"), ("이든", "든"), ("이다", "다"),
)  # fmt: skip
_RIEUL = 8
# Nominative, genitive, dative, accusative, instrumental and prepositional.
_DECLENSIONS = (
    ("ия", "ии", "ии", "ию", "ией", "ии"),
    ("а", "ы", "е", "у", "ой", "е"),
    ("я", "и", "е", "ю", "ей", "е"),
    ("ий", "ия", "ию", "ия", "ием", "ии"),
    ("й", "я", "ю", "я", "ем", "е"),
    ("", "а", "у", "а", "ом", "е"),
)
_RUSSIAN_NAME = re.compile("[А-ЯЁ][а-яё]+")
# Adjectives, surnames in -ова and -ина that are spelt like given names, and names that do not decline by rule.
_IRREGULAR = re.compile("(?:[сц]кий|ая|[оеё]ва|[оеиуыэюь]|Пётр|Павел|Лев)$")
_ARTICLE = re.compile(r"(?<![\w'’])([Aa])n?(\s+[*_]*)\Z")
_OPEN_QUOTATION = re.compile(r"(?<!\w)['‘](?=\w)(?:(?!\n\n|['’](?!\w)).)*\Z", re.DOTALL)
_SENTENCE_START = re.compile(r"""(?:\A|[.!?…]["'”’»*_)]*\s|\n\s*\n|["“‘«])[\s"'“‘«*_(#>—–-]*\Z""")
_BEHIND = 400


@dataclass(frozen=True, order=True)
class Edit:
    start: int
    end: int
    new: str


def opens_sentence(text: str, at: int) -> bool:
    before = text[max(at - 12, 0) : at]
    return bool(_SENTENCE_START.search(before if at <= 12 else f"x{before}"))


def fitted(text: str, edit: Edit, old: str, language: str) -> Edit:
    """The edit, widened to whatever around it has to agree with the new name."""
    start, end, new = edit.start, edit.end, edit.new
    written = text[start:end]
    if written.isupper() and not old.isupper():
        new = new.upper()
    elif opens_sentence(text, start) and not written[0].islower():
        new = new[0].upper() + new[1:]
    elif written[0].islower() and old[0].isupper() and new.split()[0].lower() == written.split()[0]:
        new = new[0].lower() + new[1:]
    if _is_hangul(written[-1]) and _is_hangul(new[-1]):
        tail = re.match("[가-힣]*", text[end : end + 8])
        particle = tail[0] if tail else ""
        return Edit(start, end + len(particle), new + _particle(particle, written[-1], new[-1]))
    if not language.startswith("en"):
        return Edit(start, end, new)
    before = text[max(start - _BEHIND, 0) : start]
    is_possessive = re.match(r"['’] \w", text[end : end + 3]) and not _OPEN_QUOTATION.search(before)
    if is_possessive and written[-1] in "sS" and new[-1] not in "sS":
        end, new = end + 1, f"{new}{text[end]}{'S' if new.isupper() else 's'}"
    article = _ARTICLE.search(before[-12:])
    if article and (written[0].lower() in "aeiou") != (vowel := new[0].lower() in "aeiou"):
        start, new = start - len(article[0]), f"{article[1]}{'n' * vowel}{article[2]}{new}"
    return Edit(start, end, new)


def _is_hangul(letter: str) -> bool:
    return "가" <= letter <= "힣"


def _particle(particle: str, old: str, new: str) -> str:
    was, final = ((ord(last) - ord("가")) % 28 for last in (old, new))
    if particle in ("이", "가"):
        return "이" if final else "가"
    if particle == "이야":
        return particle if final else "야"
    for closed, vowel in _PARTICLES:
        if particle.startswith(own := closed if was and (was, vowel) != (_RIEUL, "로") else vowel):
            return (closed if final and (final, vowel) != (_RIEUL, "로") else vowel) + particle[len(own) :]
    # The familiar 이, as in 민준이가, follows only a consonant.
    return particle[1:] if was and not final and particle.startswith("이") else particle


def case_forms(old: str, new: str, language: str) -> dict[str, str]:
    """Each other form of the old name whose counterpart is certain."""
    if language.startswith("de") and old[-1].isalpha() and old[-1] not in "sßxz":
        return {f"{old}s": f"{new}’" if new[-1] in "sßxz" else f"{new}s"}
    olds, news = _declined(old), _declined(new)
    if not olds or not news:
        return {}
    pairs = set(zip(olds, news, strict=True))
    return {form: other for form, other in pairs if form != old and sum(one == form for one, _ in pairs) == 1}


def _declined(name: str) -> list[str]:
    if not _RUSSIAN_NAME.fullmatch(name) or _IRREGULAR.search(name):
        return []
    endings = next(endings for endings in _DECLENSIONS if name.endswith(endings[0]))
    stem = name.removesuffix(endings[0])
    soft = {"ы": "и"} if stem[-1] in "гкхжшщч" else {}
    soft |= {"ой": "ей", "ом": "ем"} if stem[-1] in "жшщчц" else {}
    soft |= {"ом": "ым"} if re.search("[оеё]в$", stem) else {}
    return [stem + soft.get(ending, ending) for ending in endings]
