"""Prose as paragraphs, sentences, words and speech: one pass, shared by the guard, the scorer and the edits."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from storygraph.engine.length import UNSPACED

Span = tuple[int, int]

# \w leaves out accents typed apart, and the vowel signs of Arabic and Devanagari.
_MARKS = "\u0300-\u036f\u064b-\u065f\u0900-\u0963"
WORD = re.compile(f"[{UNSPACED}]|[^\\W_{UNSPACED}](?:[^\\W_{UNSPACED}]|[{_MARKS}]|['’](?=[^\\W_{UNSPACED}]))*")
UNSPACED_LETTER = re.compile(f"[{UNSPACED}]")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_LATIN_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
_BEYOND_LATIN = re.compile(f"[{_MARKS}{UNSPACED}]")
_LINE = re.compile(r"[^\s\ufeff](?:[^\r\n]*\S)?")
_HEADING = re.compile(r"#{1,6}\s")
_LETTER = re.compile(r"[^\W_]")
_CLOSERS = "\"'”’»«“」』)\\]*_"
_FINISHED = tuple(".!?…。！？؟।\"”’'»«」』]*_~")
_STOP = re.compile(f"[.!?…؟।](?<![.!?…؟।]{{2}})[.!?…؟।]*+[{_CLOSERS}]*+(?:\\s+|$)|[。！？]+[”’」』)]*\\s*")
_SHORTENED = re.compile(r"(?:\b(?:Mrs?|Ms|Dr|St|Prof|Capt|Col|Gen|Lt|Sgt|Rev|Mme|Mlle|Sra?|Jr|vs)|\b[A-HJ-Z])$")
_REPORTED = re.compile(r"(?:이?라고|하고|하며|하면서|하는|이?라는|이?라며)[\s,]")
# A speech that runs on into the next paragraph is left open.
_DOUBLE = re.compile(r'“[^”]*”?|"[^"”]*["”]?|„[^“”"]*[“”"]?|«[^»]*»?|»[^«]*«?|「[^」]*」?|『[^』]*』?')
_SINGLE = re.compile(r"(?<![\w.,!?])[‘'](?=[\w.…*])(?:[^’']|[’'](?=\w)|(?<=\w)[’'](?= [a-z]))*+[’']?")
_OPENS_SINGLE = re.compile(r"(?<!\S)[‘'][A-Z]")


@dataclass(slots=True)
class Sentence:
    start: int
    end: int
    line: int
    paragraph: int  # its index in `Text.paragraphs`
    text: str
    words: list[str]  # in lower case, with a plain apostrophe
    narration: list[str]  # those of its words that stand outside speech
    spoken: bool  # some of it is speech


@dataclass(slots=True)
class Speech:
    start: int  # the span includes the quotation marks
    end: int
    line: int
    paragraph: int
    text: str
    words: list[str]


@dataclass(slots=True)
class Paragraph:
    start: int
    end: int
    line: int
    text: str
    sentences: list[Sentence]
    dialogue: list[Speech]
    words: list[str]


@dataclass(frozen=True)
class Text:
    """`prose` has its comments blanked, so offsets hold. Headings and breaks are in no paragraph. Never change it."""

    prose: str
    language: str  # without its region
    paragraphs: list[Paragraph]
    breaks: list[int]  # the offset of each line's end

    @cached_property
    def sentences(self) -> list[Sentence]:
        return [sentence for paragraph in self.paragraphs for sentence in paragraph.sentences]

    @cached_property
    def words(self) -> list[str]:
        return [word for paragraph in self.paragraphs for word in paragraph.words]

    @cached_property
    def dialogue(self) -> list[Speech]:
        return [speech for paragraph in self.paragraphs for speech in paragraph.dialogue]

    @cached_property
    def narration(self) -> list[Sentence]:
        """The sentences with no speech in them."""
        return [sentence for sentence in self.sentences if not sentence.spoken]

    @cached_property
    def spoken(self) -> bytes:
        """1 for each character of `prose` that is in speech."""
        return covered(((speech.start, speech.end) for speech in self.dialogue), len(self.prose))

    @cached_property
    def speech_share(self) -> float:
        return sum(len(speech.words) for speech in self.dialogue) / max(len(self.words), 1)

    def line_at(self, offset: int) -> int:
        return bisect_left(self.breaks, offset) + 1


def covered(spans: Iterable[Span], length: int) -> bytes:
    """1 for each character that is in a span."""
    marks = bytearray(length)
    for start, end in spans:
        marks[start:end] = b"\1" * (end - start)
    return bytes(marks)


def without_comments(text: str) -> str:
    """Every other line keeps its number."""
    return _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)


def words_of(passage: str) -> list[str]:
    """In lower case. In a script without spaces, each character is a word."""
    passage = passage.lower().replace("’", "'")
    if passage.isascii():
        return _LATIN_WORD.findall(passage)
    passage = unicodedata.normalize("NFC", passage)
    return (WORD if _BEYOND_LATIN.search(passage) else _LATIN_WORD).findall(passage)


@lru_cache(maxsize=4)
def parse(prose: str, language: str = "en") -> Text:
    """The last few are remembered, so the guard and the scorer parse a scene once between them."""
    language, prose = language.partition("-")[0], _COMMENT.sub(_blanked, prose)
    text = Text(prose, language, [], [found.start() for found in re.finditer(r"\n|\r(?!\n)", prose)])
    # Korean keeps single quotation marks for thoughts.
    doubles = prose.count("“") + prose.count('"') // 2
    quoted = _SINGLE if language != "ko" and len(_OPENS_SINGLE.findall(prose)) > doubles else _DOUBLE
    for start, end in _paragraph_spans(prose):
        text.paragraphs.append(_paragraph(text, start, prose[start:end], quoted))
    return text


def _blanked(comment: re.Match[str]) -> str:
    """An author's note is not prose. One that is never closed must not hide the rest of the scene."""
    return re.sub(r"[^\r\n]", " ", comment[0]) if comment[0].endswith("-->") else comment[0]


def _paragraph_spans(prose: str) -> Iterator[Span]:
    """A blank line ends a paragraph. So does a line that ends a sentence, unless the file is wrapped to a width."""
    lines = [
        found.span() for found in _LINE.finditer(prose) if _LETTER.search(found[0]) and not _HEADING.match(found[0])
    ]
    gaps = [prose[lines[at][1] : lines[at + 1][0]] for at in range(len(lines) - 1)]
    close = [(gap.count("\n") or gap.count("\r")) == 1 for gap in gaps]
    finished = [prose.endswith(_FINISHED, 0, end) for _, end in lines]
    run_on = sum(near and not done for near, done in zip(close, finished, strict=False))
    wrapped = run_on * 2 > sum(close) and (not all(close) or len(lines) < 20)
    opened = None
    for at, (start, end) in enumerate(lines):
        opened = start if opened is None else opened
        if at == len(gaps) or not close[at] or (finished[at] and not wrapped):
            yield opened, end
            opened = None


def _paragraph(text: Text, start: int, body: str, quoted: re.Pattern[str]) -> Paragraph:
    index = len(text.paragraphs)
    spans = [found.span() for found in quoted.finditer(body)] or _dashed_speech(body)
    dialogue = [
        Speech(start + a, start + b, text.line_at(start + a), index, body[a:b], words_of(body[a:b])) for a, b in spans
    ]
    told = _without(body, spans) if spans else body
    sentences: list[Sentence] = []
    everything: list[str] = []
    for a, b in _sentence_spans(body):
        passage = body[a:b].rstrip()
        if words := words_of(passage):
            spoken = bool(spans) and told[a:b] != body[a:b]
            narration = words_of(told[a:b]) if spoken else words
            at = start + a
            sentences.append(
                Sentence(at, at + len(passage), text.line_at(at), index, passage, words, narration, spoken)
            )
            everything += words
    return Paragraph(start, start + len(body), text.line_at(start), body, sentences, dialogue, everything)


def _dashed_speech(body: str) -> list[Span]:
    """A paragraph that opens with a dash is speech, but for what stands between its next two dashes."""
    if body[0] not in "—―–":
        return []
    dashes = [*(found.start() for found in re.finditer("[—―–]+", body)), len(body)]
    return list(zip(dashes[::2], dashes[1::2], strict=False))


def _without(body: str, spans: list[Span]) -> str:
    """With spaces in place of the spans, so that offsets hold."""
    pieces, at = [], 0
    for start, end in spans:
        pieces += [body[at:start], " " * (end - start)]
        at = end
    return "".join(pieces) + body[at:]


def _sentence_spans(body: str) -> Iterator[Span]:
    start = 0
    for stop in _STOP.finditer(body):
        at, end = stop.span()
        if end == len(body):
            break
        # `"Who?" she asked` goes on, as does `Mr. Hale`.
        if body[end].islower() or _REPORTED.match(body, end):
            continue
        if body[at] == "." and _SHORTENED.search(body, max(at - 5, 0), at):
            continue
        yield start, end
        start = end
    yield start, len(body)
