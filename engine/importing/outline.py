"""A file's outline. Any line may look like a heading; it takes the others to show that it is one."""

import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise

from storygraph.engine.importing.blocks import Block, ends_sentence, in_capitals, unstyled
from storygraph.engine.importing.headings import LONGEST, MATTER, NAMED, heading_in
from storygraph.engine.length import count_words

_PAGE_NUMBER = re.compile(r"(?:[.·…_]\s*){3,}\d+$")
_SPEECH = "\"'“‘«»„「『—–-([>"


@dataclass(frozen=True)
class Mark:
    index: int  # of its block
    kind: str  # a `Heading`'s, or `title` for a line that only its look makes a heading
    number: int | None
    title: str
    printed: str
    level: int
    size: int = 1  # in blocks
    role: str = ""  # chapter, part, scene or matter


def words_in(blocks: Iterable[Block]) -> int:
    return sum(count_words(block.text) for block in blocks)


def is_sentence(text: str) -> bool:
    if len(text) > LONGEST:
        return True
    return ends_sentence(text) and not in_capitals(text) and not (len(text.split()) > 2 and _is_title_case(text))


def is_title(block: Block) -> bool:
    text = unstyled(block.text[: LONGEST + 1])
    if block.level or not text or block.is_break:
        return bool(block.level)
    is_whole = in_capitals(text) or (len(text) <= 90 and text[0] not in _SPEECH) or _is_title_case(text)
    return len(text) <= 160 and is_whole and not is_sentence(text) and text[-1] not in ",;:，"


def _is_title_case(text: str, least: int = 2) -> bool:
    long = re.findall(r"(?<![\w'’])[^\W\d_]{4,}", text)
    return len(long) >= least and all(word[0].isupper() for word in long) and text[0] not in _SPEECH


def outline(blocks: list[Block], alone: bool) -> list[Mark]:
    """The headings that divide the file, each with its role."""
    marks = _unlisted(blocks, [mark for index, block in enumerate(blocks) if (mark := _mark(index, block))])
    # A chapter may be called The End.
    marks = [
        replace(mark, kind="title", title=mark.printed)
        if mark.kind == "end" and mark.level and _has_prose(body)
        else mark
        for mark, body in zip(marks, _bodies(blocks, marks), strict=True)
    ]
    chapters = _chapters(blocks, marks, alone)
    if not chapters and alone:
        chapters = [mark for mark in marks if mark.kind == "part"] or _by_look(blocks, marks)
    named = _without_subtitles(
        [mark for mark in marks if mark.kind in NAMED], [m for m in chapters if m.kind != "part"]
    )
    chapters = sorted({*chapters, *named}, key=lambda mark: mark.index)
    if not chapters:
        return []
    roles = {mark.index: replace(mark, role="chapter") for mark in _with_titles(blocks, chapters)}
    taken = {mark.index + step for mark in roles.values() for step in range(mark.size)}
    level = Counter(mark.level for mark in chapters).most_common(1)[0][0]
    sections = {mark.index for mark in _counting(blocks, marks)}
    for mark in marks:
        if mark.index not in taken and (role := _role(blocks, mark, chapters, level, mark.index in sections)):
            below = [] if mark.index + 1 in roles else blocks[mark.index + 1 : mark.index + 2]
            if role == "part" and not mark.title and below and not heading_in(below[0].text) and is_title(below[0]):
                mark = _titled(mark, below[0])
                taken.add(mark.index + 1)
            title = mark.printed if mark.kind in MATTER else mark.title
            roles[mark.index] = replace(mark, role=role, title=title)
    return [roles[index] for index in sorted(roles)]


def _mark(index: int, block: Block) -> Mark | None:
    if heading := heading_in(block.text):
        return Mark(index, heading.kind, heading.number, heading.title, unstyled(block.text), block.level)
    if block.level:
        return Mark(index, "title", None, unstyled(block.text), unstyled(block.text), block.level)
    return None


def _bodies(blocks: list[Block], marks: list[Mark]) -> list[list[Block]]:
    return [blocks[start + 1 : end] for start, end in pairwise([*(mark.index for mark in marks), len(blocks)])]


def _has_prose(blocks: list[Block]) -> bool:
    return any(not block.level and is_sentence(block.text) for block in blocks)


def _unlisted(blocks: list[Block], marks: list[Mark]) -> list[Mark]:
    """Without the entries of a contents list: a run of headings that have next to nothing under them and come again."""
    marks = [mark for mark in marks if not _PAGE_NUMBER.search(mark.printed)]
    bodies = _bodies(blocks, marks)
    last = {_key(mark): place for place, mark in enumerate(marks)}
    bare = [not _has_prose(body) for body in bodies]

    # Untitled pages of verse list nothing.
    if all(bare) and not any(mark.printed for mark in marks):
        return marks

    def is_thin(place: int) -> bool:
        """Some lists give each chapter a summary."""
        words = 0 if bare[place] else words_in(bodies[place])
        return bare[place] or (words < 80 and words * 10 < words_in(bodies[last[_key(marks[place])]]))

    listed: set[int] = set()
    start = 0
    while start < len(marks):
        end = start
        while end < len(marks) and last[_key(marks[end])] > end and is_thin(end):
            end += 1
        # The last entry has under it whatever follows the list.
        if start < end < len(marks) and last[_key(marks[end])] > end and not marks[end].level:
            end += 1
        # The story's own first headings may be bare too, and come again in its second volume.
        while end > start and (marks[end - 1].number == 1 or marks[end - 1].kind == "part"):
            end -= 1
        if end - start >= (2 if all(bare[start : end - 1]) else 3):
            listed.update(range(start, end))
        elif marks[start].kind == "chapter" and not bare[start]:
            break
        start = max(end, start + 1)
    return [mark for place, mark in enumerate(marks) if place not in listed]


def _key(mark: Mark) -> tuple[str, object]:
    if mark.number is not None:
        return "part" if mark.kind == "part" else "", mark.number
    return mark.kind, mark.printed.casefold() if mark.kind in ("title", *MATTER) else None


def _chapters(blocks: list[Block], marks: list[Mark], alone: bool) -> list[Mark]:
    labelled = _in_sequence([mark for mark in marks if mark.kind == "chapter"])
    letters = _in_sequence([mark for mark in marks if mark.kind == "letter"])
    if labelled:
        # A letter within a chapter is quoted.
        labelled += [mark for mark in letters if mark.index < labelled[0].index]
    styled, counting = _styled(blocks, marks, alone), _counting(blocks, marks)
    if not alone:
        counting = [mark for mark in marks if mark.kind == "numeral" and not mark.index and is_title(blocks[0])]
    elif counting and words_in(blocks[: counting[0].index]) * 2 > words_in(blocks):
        counting = []
    if letters and not labelled and (len(letters) > 1 or not letters[0].index):
        is_outermost = all(len(other) < 2 or letters[0].index < other[0].index for other in (styled, counting))
        labelled = letters if is_outermost and (alone or not styled) else []
    if len(labelled) > 1 or (labelled and (labelled[0].number == 1 or not alone or len(styled) + len(counting) < 3)):
        # What has the same look before chapter 1 is the book's title.
        first = -1 if (labelled[0].number or 0) > 1 and alone else min(mark.index for mark in labelled)
        levels = {mark.level for mark in labelled}
        peers = (mark for mark in marks if mark.kind in ("title", "numeral") and mark.level and mark.level in levels)
        return labelled + _without_subtitles([mark for mark in peers if mark.index > first], labelled)
    return styled if len(styled) > 1 else counting or (styled if len(marks) > 1 else [])


def _without_subtitles(marks: list[Mark], chapters: list[Mark]) -> list[Mark]:
    untitled = {chapter.index for chapter in chapters if not chapter.title}
    return [mark for mark in marks if mark.index - 1 not in untitled]


def _in_sequence(marks: list[Mark]) -> list[Mark]:
    """A line with more words than its label must also fit between its neighbours."""
    numbers = [None, *(mark.number for mark in marks), None]
    return [
        mark
        for before, mark, after in zip(numbers, marks, numbers[2:], strict=False)
        if mark.level
        or not (_runs_on(mark) or (mark.title and ends_sentence(mark.title) and is_sentence(mark.title)))
        or (before or 0) + 1 == mark.number != after
        or (after is not None and after - 1 == mark.number != before)
    ]


def _runs_on(mark: Mark) -> bool:
    """`Chapter 11 was the only way out`, with no mark between the number and the words."""
    return bool(mark.index) and mark.title[:1].islower() and mark.printed.removesuffix(mark.title).strip()[-1].isalnum()


def _styled(blocks: list[Block], marks: list[Mark], alone: bool) -> list[Mark]:
    """The highest level of heading that is neither the book's title nor its parts."""
    headed = [mark for mark in marks if mark.level and mark.kind in ("title", "numeral", "scene")]
    levels = sorted({mark.level for mark in headed})
    for level, deeper in zip(levels, [*levels[1:], None], strict=False):
        peers = [mark for mark in headed if mark.level == level]
        under = [mark for mark in headed if mark.level == deeper]
        bodies = dict(zip(marks, _bodies(blocks, marks), strict=True))
        are_sections = all(mark.kind == "scene" for mark in under) or sum(mark.number == 1 for mark in under) > 1
        if (
            not alone
            or are_sections
            or (len(peers) > 1 and sum(_has_prose(bodies[m]) for m in peers) * 2 >= len(peers))
        ):
            is_title_page = alone and len(peers) > 2 and _is_title_page(peers[0], bodies[peers[0]], bodies[peers[1]])
            return _without_subtitles(peers[is_title_page:], peers)
    return []


def _is_title_page(mark: Mark, body: list[Block], following: list[Block]) -> bool:
    is_slight = words_in(body) < 100 and words_in(body) * 5 < words_in(following)
    return mark.number is None and (is_slight or not _has_prose(body))


def _counting(blocks: list[Block], marks: list[Mark]) -> list[Mark]:
    """Bare numbers that count up, or down. Neither a list in the prose nor the numbers of pages."""
    numerals = [m for m in marks if m.kind == "numeral" and (m.level or len(m.title) < 80 or not is_sentence(m.title))]
    styles: dict[tuple[bool, bool], list[list[Mark]]] = defaultdict(list)
    for mark in numerals:
        runs = styles[bool(mark.title), mark.printed.lstrip("-–—( ")[:1].isdecimal()]
        last = (runs[-1][-1].number or 0) if runs else None
        if last is not None and mark.number in (last + 1, last + 2):
            runs[-1].append(mark)
        elif mark.number in (0, 1) or (not mark.title and (not runs or len(runs[-1]) == 1 < (last or 0))):
            runs.append([mark])
    found = [[mark for run in runs if _divides(blocks, run) for mark in run] for runs in styles.values()]
    bare = [mark for mark in numerals if not mark.title]
    counts_down = len(bare) > 2 and all(one.number == (other.number or 0) + 1 for one, other in pairwise(bare))
    found += [bare] if counts_down and _divides(blocks, bare) else []
    # Of two that both count, such as `I. Title` and `1`, the outer one begins first.
    return min(filter(None, found), key=lambda run: run[0].index, default=[])


def _divides(blocks: list[Block], run: list[Mark]) -> bool:
    bodies = zip(run, _bodies(blocks, run)[:-1], strict=False)
    # A numbered sentence is more likely an item of a list, and must show more.
    full = sum(
        words_in(body) > 150 if is_sentence(mark.title) and not mark.level else _has_prose(body)
        for mark, body in bodies
    )
    above = [blocks[mark.index - 1].text for mark in run[1:]]
    cut = sum(len(text) > 100 and not ends_sentence(text) for text in above)
    is_long_enough = len(run) > (1 if run[0].number in (0, 1) else 2) and (run[0].number or 0) < 1000
    return is_long_enough and full * 2 > len(run) - 1 and cut * 3 <= len(above)


def _by_look(blocks: list[Block], marks: list[Mark]) -> list[Mark]:
    """Titles with no number: those that a contents list names, or else short lines that stand out."""
    known = {mark.index for mark in marks if mark.kind in (*MATTER, "end")}
    titles = [
        Mark(index, "title", None, unstyled(block.text), unstyled(block.text), 0)
        for index, block in enumerate(blocks)
        if len(block.text) <= 100 and index not in known and is_title(block) and unstyled(block.text)
    ]
    start = next((mark.index for mark in marks if mark.kind == "contents"), len(blocks))
    lines = "\n".join(block.text for block in blocks[start + 1 : start + 200]).split("\n")[:200]
    entries = Counter(unstyled(line).casefold().rstrip(" .0123456789") for line in lines)
    latest = {mark.title.casefold().rstrip("."): mark for mark in titles if mark.index > start}
    listed = [mark for name, mark in latest.items() if entries[name] > (mark.printed in map(unstyled, lines))]
    for found, least in (
        (listed, 20),
        ([mark for mark in titles if blocks[mark.index].prominent], 150),
        ([mark for mark in titles if re.fullmatch(r"\*\*[^*]+\*\*", blocks[mark.index].text)], 50),
        ([mark for mark in titles if in_capitals(mark.printed) and not ends_sentence(mark.printed)], 150),
        ([mark for mark in titles if mark.printed[-1].isalpha() and _is_title_case(mark.printed, least=1)], 500),
    ):
        found = sorted(found, key=lambda mark: mark.index)
        full = [mark for mark, body in zip(found, _bodies(blocks, found), strict=True) if words_in(body) >= least]
        if len(full) > 1 and words_in(blocks[: full[0].index]) * 3 < words_in(blocks):
            return full
    return []


def _with_titles(blocks: list[Block], chapters: list[Mark]) -> list[Mark]:
    """A title may stand on the line under its number. In plain text, that takes most of the chapters to do so."""
    starts = {mark.index for mark in chapters}
    bare = [mark for mark in chapters if not mark.title and mark.index + 2 < len(blocks)]
    below = {mark.index: blocks[mark.index + 1] for mark in bare if not {mark.index + 1, mark.index + 2} & starts}
    titles = {
        index: block
        for index, block in below.items()
        if is_title(block)
        and not ((found := heading_in(block.text)) and found.number is not None and not found.title)
        and (block.level or not re.search(r"\d:\d|,.*\d|\d.*,|\d{4}", block.text))
    }
    is_usual = len(titles) * 2 > len(bare)
    return [
        _titled(mark, title) if (title := titles.get(mark.index)) and (is_usual or title.level) else mark
        for mark in chapters
    ]


def _titled(mark: Mark, below: Block) -> Mark:
    title = unstyled(below.text)
    return replace(mark, title=title, printed=f"{mark.printed.rstrip('.:')}: {title}", size=2)


def _role(blocks: list[Block], mark: Mark, chapters: list[Mark], level: int, is_counting: bool) -> str:
    """Of a heading that begins no chapter. Empty for one that is prose after all."""
    is_before, is_after = mark.index < chapters[0].index, mark.index > chapters[-1].index
    is_high = 0 < mark.level <= level
    # Among chapters that go by their titles alone, one may be called Notes.
    is_inset = is_high and (mark.kind == "contents" or chapters[-1].kind != "title")
    if mark.kind in MATTER and (is_before or is_inset or (is_after and mark.level)):
        return "matter"
    if mark.kind == "part":
        reach = 1 if is_sentence(mark.title) else 6
        following = bisect(chapters, mark.index, key=lambda chapter: chapter.index)
        is_near = not is_after and chapters[following].index - mark.index <= reach
        return "part" if is_near or is_high or not mark.title or in_capitals(mark.title) else ""
    if is_before:
        is_one_of_several = is_high and mark.index + 1 == chapters[0].index and mark.level < level
        later = (block for block in blocks[chapters[0].index : chapters[-1].index] if block.level == mark.level)
        return "part" if is_one_of_several and any(later) else ""
    if is_high and mark.kind != "end":
        return "part" if mark.level < level and not is_after else "chapter"
    is_scene = mark.kind == "scene" and not is_sentence(mark.title)
    return "scene" if (mark.level and mark.kind != "end") or is_scene or (is_counting and not mark.title) else ""
