"""Two versions of a scene, sentence against sentence, with the mended typos set aside."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from itertools import groupby

from rapidfuzz.distance import OSA, Indel

from storygraph.engine.craft.text import WORD, parse

_TOKEN = re.compile(rf"{WORD.pattern}|\.{{2,}}|\S")
_QUOTES = str.maketrans("’‘“”", "''\"\"")
_CLITIC = re.compile(r"\w'\w")
# One syllable apart, and yet the author's choice.
_SHORTENED = {
    "하였": "했", "되었": "됐", "보았": "봤", "주었": "줬", "두었": "뒀", "나는": "난", "너는": "넌", "우리는": "우린",
    "것은": "건", "것이": "게", "것을": "걸",
}  # fmt: skip


@dataclass(frozen=True)
class Line:
    """A sentence, on one line and with plain quotation marks."""

    text: str
    spoken: bool
    opens: bool  # a paragraph

    @cached_property
    def words(self) -> list[str]:
        return [token for token in _TOKEN.findall(self.text) if token[0].isalnum()]


@dataclass(frozen=True)
class Run:
    """A stretch that differs: its offsets and its words, on each side."""

    old: tuple[int, int]
    new: tuple[int, int]
    gone: list[str]
    come: list[str]


@dataclass(frozen=True)
class Pair:
    """Sentences, and what became of them. One side is empty where they were cut or added whole."""

    old: tuple[Line, ...]
    new: tuple[Line, ...]

    @cached_property
    def before(self) -> str:
        return " ".join(line.text for line in self.old)

    @cached_property
    def after(self) -> str:
        return " ".join(line.text for line in self.new)

    @cached_property
    def runs(self) -> list[Run]:
        """Without the typos."""
        if self.before == self.after:
            return []
        old, new = _tokens(self.before), _tokens(self.after)
        folded = [[token[0].lower() for token in side] for side in (old, new)]
        runs = []
        for tag, a, b, c, d in SequenceMatcher(None, folded[0], folded[1], autojunk=False).get_opcodes():
            gone, come = ([token[0] for token in side] for side in (old[a:b], new[c:d]))
            is_tag_stop = {*gone, *come} == {".", ","} and folded[0][b : b + 1] in (['"'], ["'"])
            if tag != "equal" and not is_tag_stop and not _is_typo(gone, come):
                gone, come = ([token for token in side if token[0].isalnum()] for side in (gone, come))
                runs.append(Run(_span(old, a, b), _span(new, c, d), gone, come))
        return runs


def lines_of(prose: str, language: str) -> list[Line]:
    text = parse(unicodedata.normalize("NFC", prose), language)
    return [
        Line(" ".join(sentence.text.translate(_QUOTES).split()), sentence.spoken, at == 0)
        for paragraph in text.paragraphs
        for at, sentence in enumerate(paragraph.sentences)
    ]


def aligned(old: Sequence[Line], new: Sequence[Line]) -> list[Pair]:
    """Every sentence of both, in order. One that was only moved is left out."""
    pairs: list[Pair] = []
    texts = [[line.text for line in side] for side in (old, new)]
    for step in Indel.opcodes(*texts).as_list():
        tag, a, b, c, d = step
        if tag == "equal":
            pairs += [Pair((one,), (other,)) for one, other in zip(old[a:b], new[c:d], strict=True)]
        elif pairs and pairs[-1].before != pairs[-1].after:
            pairs[-1] = Pair((*pairs[-1].old, *old[a:b]), (*pairs[-1].new, *new[c:d]))
        else:
            pairs.append(Pair(tuple(old[a:b]), tuple(new[c:d])))
    moved = set(texts[0]) & set(texts[1])
    return [part for pair in pairs for part in ([pair] if pair.before == pair.after else _parts(pair, moved))]


def _parts(hunk: Pair, moved: set[str]) -> Iterator[Pair]:
    """Sentences belong together where enough of their words line up."""
    old, new = (tuple(line for line in side if line.text not in moved) for side in (hunk.old, hunk.new))
    if (old, new) != (hunk.old, hunk.new):
        # Those on either side of a moved sentence were no neighbours.
        yield Pair((), ())
    owners = [[at for at, line in enumerate(side) for _ in line.words] for side in (old, new)]
    stems = [[stem_of(word) for line in side for word in line.words] for side in (old, new)]
    shared = Counter(
        (owners[0][block.a + step], owners[1][block.b + step])
        for block in Indel.opcodes(*stems).as_matching_blocks()
        for step in range(block.size)
    )
    groups: list[list[int]] = []
    for (one, other), count in sorted(shared.items()):
        if count * 2 < min(len(old[one].words), len(new[other].words)):
            continue
        if groups and (one < groups[-1][1] or other < groups[-1][3]):
            groups[-1][1::2] = one + 1, other + 1
        else:
            groups.append([one, one + 1, other, other + 1])
    done = (0, 0)
    for a, b, c, d in (*groups, (len(old), len(old), len(new), len(new))):
        gone, come = old[done[0] : a], new[done[1] : c]
        if len(gone) == len(come):
            yield from (Pair((one,), (other,)) for one, other in zip(gone, come, strict=True))
        else:
            yield Pair(gone, come)
        if b > a:
            yield Pair(old[a:b], new[c:d])
        done = b, d


def _tokens(text: str) -> list[re.Match[str]]:
    """A word that was typed twice counts once."""
    return [next(same) for _, same in groupby(_TOKEN.finditer(text), lambda token: token[0].lower())]


def stem_of(word: str) -> str:
    """Enough of a word to know it under another ending."""
    return word[:2] if "가" <= word[0] <= "힣" else word.lower()[:4]


def _span(tokens: list[re.Match[str]], start: int, end: int) -> tuple[int, int]:
    if end > start:
        return tokens[start].start(), tokens[end - 1].end()
    at = tokens[start - 1].end() if start else 0
    return at, at


def _is_typo(gone: list[str], come: list[str]) -> bool:
    old, new = ("".join(side).lower() for side in (gone, come))
    if not any(map(str.isalnum, old + new)):
        # A stop, a comma or a quotation mark that was missing or stray.
        return set(gone + come) <= set(".,。，\"'") and not (old and new)
    if not (old and new) or re.sub(r"[\w'-]", "", old) != re.sub(r"[\w'-]", "", new):
        return False
    if len(gone) != len(come) and (_CLITIC.search(old) or _CLITIC.search(new)) and old.replace("'", "") != new:
        return False
    if len(gone) == len(come) > 1 and all(_is_typo([a], [b]) for a, b in zip(gone, come, strict=True)):
        return True
    if old != new and any(old.replace(*forms) == new.replace(*forms) for forms in _SHORTENED.items()):
        return False
    if f"{old}ly" == new or old == f"{new}ly":
        return False
    old, new = (unicodedata.normalize("NFD", re.sub("['-]", "", side)) for side in (old, new))
    return OSA.distance(old, new) <= (2 if len(new) >= 7 else 1)
