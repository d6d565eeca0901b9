"""The dimension `character_voice`: do the speakers differ from one another, and does each keep a level of formality?"""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import combinations
from statistics import fmean

from storygraph.engine.craft.tally import Measure, Tally, Unmeasured, blend, ramp
from storygraph.engine.craft.text import Paragraph, words_of

_FEWEST_LINES = 4
_MOST_SPEAKERS = 6
_SENTENCE_END = re.compile(r"[.!?…]+")
_CAPITALISED = re.compile(r"\b(?!Mrs?\b|Dr\b|Miss\b|Sir\b|The\b|Then\b|And\b|But\b)[A-Z][a-z]+|\b(?:he|she|I)\b")
_SUBJECT = re.compile(r"(.+?)(?:께서|[은는이가])")
_CONTRACTED = re.compile(r"['’](?:t|ll|re|ve|m|d)\b")
_LEVELS = (
    ("formal", re.compile(r"(?:니다|[습입합됩십겁갑옵]니까|[십읍]시[오다])$")),
    ("polite", re.compile(r"(?:요|죠)$")),
    ("plain", re.compile(r"(?:[다어아야지니냐래라자해돼게군나까네데걸든봐줘와가]|구먼)$")),
)


def character_voice(tally: Tally, names: Mapping[str, str]) -> Measure | Unmeasured:
    """`names` gives the character for each word of a name, in lower case."""
    spoken = sum(bool(paragraph.dialogue) for paragraph in tally.text.paragraphs)
    if spoken < _FEWEST_LINES:
        return Unmeasured(f"it needs {_FEWEST_LINES} paragraphs with speech, and there are {spoken}")
    lines = lines_by_speaker(tally, names)
    speakers = sorted((said for said in lines.values() if len(said) > 1), key=len, reverse=True)
    if not speakers:
        return Unmeasured("no speaker could be followed from one line to another")
    korean = tally.text.language == "ko"
    steadiness = _korean_levels(lines) if korean else _english_registers(tally, lines)
    return blend(_distinctness(speakers[:_MOST_SPEAKERS], korean), steadiness)


def lines_by_speaker(tally: Tally, names: Mapping[str, str]) -> dict[str, list[str]]:
    """By a tag or a name beside the speech. Without either, an exchange is taken to alternate."""
    lines: dict[str, list[str]] = defaultdict(list)
    turns: list[str] = []
    for paragraph in tally.text.paragraphs:
        if not paragraph.dialogue:
            turns = []
            continue
        speaker = _tagged(tally, paragraph, names) or (turns[-2] if len(turns) > 1 else f"#{paragraph.line}")
        turns.append(speaker)
        lines[speaker].append(" ".join(speech.text for speech in paragraph.dialogue))
    return lines


def speech_level(sentence: str) -> str | None:
    """Of Korean: `formal` is 합쇼체, `polite` 해요체, and `plain` 반말. A fragment has none."""
    words = words_of(sentence)
    if not words or len(words[-1]) < 2:
        return None
    return next((level for level, ending in _LEVELS if ending.search(words[-1])), None)


def _tagged(tally: Tally, paragraph: Paragraph, names: Mapping[str, str]) -> str | None:
    told = [sentence for sentence in paragraph.sentences if sentence.narration]
    tags = (one for one in told if tally.lexicon.count(one.narration, "says"))
    if not (tag := next(tags, told[0] if told else None)):
        return None
    if tally.text.language == "ko":
        subjects = [found[1] for word in tag.narration if (found := _SUBJECT.fullmatch(word))]
        known = [names[one] for one in subjects if one in names] or [
            one for one in subjects if one in ("그", "그녀", "나")
        ]
        return next(iter(known or [one for one in subjects if len(one) > 1 and one not in ("하는", "라는")]), None)
    capitalised = {word.lower() for word in _CAPITALISED.findall(tag.text)}
    return next((names.get(word, word) for word in tag.narration if word in names or word in capitalised), None)


def _distinctness(speakers: list[list[str]], korean: bool) -> Measure | None:
    if len(speakers) < 2:
        return None
    patterns = [_pattern(said, korean) for said in speakers]
    gap = fmean(
        fmean(abs(a - b) / (a + b + 0.1) for a, b in zip(one, other, strict=True))
        for one, other in combinations(patterns, 2)
    )
    return Measure(
        0.3 + 0.7 * ramp(gap, 0.02, 0.16), "the speakers talk alike, in length of line, questions and register"
    )


def _pattern(said: list[str], korean: bool) -> tuple[float, ...]:
    whole = " ".join(said)
    words = whole.split()
    sentences = [one for line in said for one in _SENTENCE_END.split(line) if len(one) > 1] or [""]
    marked = sum(speech_level(one) == "plain" for one in sentences) if korean else len(_CONTRACTED.findall(whole))
    return (
        len(words) / len(said),
        len(words) / len(sentences),
        *(count / len(sentences) for count in (whole.count("?"), whole.count("!"), marked)),
    )


def _korean_levels(lines: dict[str, list[str]]) -> Measure:
    """합쇼체 and 해요체 mix freely. A speaker may talk down to one and up to another, so some change is allowed."""
    strays = total = 0
    for said in lines.values():
        levels = (speech_level(sentence) for line in said for sentence in _SENTENCE_END.split(line))
        plain = Counter(level == "plain" for level in levels if level)
        if plain.total() > 1:
            strays, total = strays + min(plain[True], plain[False]), total + plain.total()
    share = strays / max(total, 1)
    return Measure(ramp(share, 0.5, 0.12), f"{share:.0%} of the sentences spoken slip between 존댓말 and 반말")


def _english_registers(tally: Tally, lines: dict[str, list[str]]) -> Measure:
    """Slang in one line and ceremony in another. Contractions suit either."""
    strays = total = 0
    for said in lines.values():
        words = words_of(" ".join(said))
        casual, formal = (tally.lexicon.count(words, kind) for kind in ("casual", "formal"))
        strays, total = strays + min(casual, formal), total + len(said)
    return Measure(ramp(strays / total, 0.5, 0.05), "a speaker veers between slang and ceremony")
