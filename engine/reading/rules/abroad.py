"""Who is on stage in a language other than English: a name that the narrator makes the subject of a sentence."""

import re
from collections.abc import Iterator, Sequence

from storygraph.engine.reading.rules.speech import paragraphs
from storygraph.engine.record.names import Mention

_QUOTED = re.compile(
    r"「[^」]*+|『[^』]*+|„[^“”\"]*+.?|“[^”]*+|«[^«»]*+.?|»[^«»]*+.?|\"[^\"]*+\"?|^[ \t]*+[—―–>][^\n—―–]*+",
    re.MULTILINE,
)
_OPENS = re.compile(r"(?:\A|[.!?…。！？।؟」』”])[\s*_]*+\Z")
_SUBJECT_MARK = re.compile(r"[はが]|이?[은는가]\b|이\b|께서| ने(?!\S)")
_UNMARKED = re.compile(r"[\u3040-\u30ff\uac00-\ud7a3]|的|\s+(?:का|की|के|को|से)(?!\S)|\s+[A-ZÄÖÜ]|\s*[,!?，！？]")
_SAID = (
    "dijo|preguntó|respondió|dit|demanda|répondit|sagte|fragte|rief|antwortete|disse|chiese|rispose|perguntou|respondeu"
    "|сказала?|спросила?|ответила?|و?قالت?|و?سألت?|و?أجابت?"
)
_TAG = re.compile(rf"\b(?:{_SAID})\s+\Z", re.IGNORECASE)
# Death, dream and memory. Stems are matched loosely, since a false match only loses a cue.
_ABSENT = re.compile(
    r"muert|muri|mor[ti]|mour|morre|\btote?\b|starb|storben|умер|погиб|мёртв|мертв|死|亡|죽|돌아가|مات|ميت|توفي|मर|मृत"
    r"|soñ|sueño|rêv|tr[aä]um|sogn|sonh|снил|во сне|夢|梦|꿈|حلم|सपन"
    r"|record|recuerd|souv|erinner|ricord|lembr|помн|思い出|想起|记得|기억|تذكر|याद",
    re.IGNORECASE,
)
_CONTEXT = 20  # characters


def subjects(prose: str, people: Sequence[Mention]) -> Iterator[Mention]:
    """`people` are in order. Nobody counts in a paragraph that speaks of death, dreams or memories."""
    waiting = list(reversed(people))
    for opening, stop in paragraphs(prose):
        text, named = prose[opening:stop].lstrip(), []
        offset = stop - len(text)
        while waiting and waiting[-1].start < stop:
            named.append(waiting.pop())
        if not named or _ABSENT.search(text):
            continue
        narration = _QUOTED.sub(lambda quoted: "\0" * len(quoted[0]), text)
        for name in named:
            start, end = name.start - offset, name.end - offset
            if narration[start] != "\0" and _is_subject(text, start, end):
                yield name


def _is_subject(text: str, start: int, end: int) -> bool:
    lead = max(0, start - _CONTEXT)
    if _SUBJECT_MARK.match(text, end) or _TAG.search(text, lead, start):
        return True
    return bool(_OPENS.search(text, lead, start)) and not _UNMARKED.match(text, end)
