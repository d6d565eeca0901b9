"""What a model leaves around and in a scene that is no part of the story: removed where that is safe, or flagged."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

from storygraph.engine.length import count_words
from storygraph.engine.record.story import Story
from storygraph.schema.facts import Doubt

_TAGS = "think|thinking|reasoning|scratchpad"
_REASONING = re.compile(rf"<({_TAGS})>.*?</\1>", re.DOTALL | re.IGNORECASE)
_TO_LAST_CLOSE = re.compile(rf"\A.*</(?:{_TAGS})>", re.DOTALL | re.IGNORECASE)
_STRAY_TAG = re.compile(rf"</?(?:{_TAGS}|scene|prose)>", re.IGNORECASE)
_RULE = r"(?:[-*_] ?){3,}|```\w*"
_OPENING = re.compile(
    rf"{_RULE}|#{{1,6}} .*|\*\*[^*]{{1,80}}(?<![.!?。！？؟।」”\]])\*\*|(?:title|scene):.{{0,80}}"
    r"|[*_\[(]*(?:chapter|scene) (?:\d[\d.]*|[ivxl]+|one|two|three|four|five|six|seven|eight|nine|ten)"
    r"(?: ?[:,—–-] ?(?:[^.!?]|\.\d){0,80})?[*_\])]*"
    r"|here(?: is|['’]s) (?:the|your|a|my) [^.!?]{0,30}\bdraft\b[^.!?]{0,80}\."
    r"|(?:sure|certainly|of course|okay|absolutely)! .{0,120}\b(?:scene|draft)\b.{0,80}",
    re.IGNORECASE,
)
_HANDING_OVER = re.compile(
    r"(?:(?:sure|certainly|of course|okay)[!,.] )?(?:here(?: is|['’]s)|below is) "
    r"(?:the|your|a|my)\b[^.!?:\n]{0,40}\b(?:scene|draft|chapter|continuation)\b(?:[^.!?:\n]{0,120}:|\.(?=\n))\s*",
    re.IGNORECASE,
)
_CLOSING = re.compile(
    rf"{_RULE}|[*_\[(]*(?:word count\b.*|(?:about |approx\S* |~)?[\d,]+ words|end of (?:the )?(?:scene|chapter)[\d. ]*)"
    r"""[.*_\])]*|[^"“]{0,160}?\b(?:let me know if|would you like me to|want me to|shall i (?:continue|go on)"""
    r"""|i hope this (?:scene|draft))\b.*\b(?:scene|draft|any changes|revis\w+|adjust\w*)\b[^"”]*""",
    re.IGNORECASE,
)
_REFUSAL = re.compile(
    r"""[^"“«「]{0,160}(?:\bI(?: can(?:['’]t|not)| won['’]t| must decline to|(?: am|['’]m) (?:unable|not able) to) """
    r"(?:help with|help you with|assist|comply|fulfil+|(?:write|create|generate|provide|produce) (?:th|such|any)"
    r"|[^.!?]{0,60}\b(?:th(?:is|at)|your) (?:request|scene|story|content|prompt))"
    r"|(?:je ne peux pas|no puedo|não posso|non posso|ich kann|я не могу)[^.!?]{0,80}"
    r"(?:demande|solicitud|pedido|solicitação|richiesta|anfrage|запрос|просьб)"
    r"|(?:リクエスト|ご依頼|ご要望).{0,30}(?:できません|かねます)|(?:无法|不能).{0,30}(?:请求|要求)|요청.{0,30}수 없"
    r"|لا (?:يمكنني|أستطيع)[^.!؟]{0,80}(?:الطلب|طلبك)|अनुरोध[^।]{0,60}नहीं (?:कर )?सकत)",
    re.IGNORECASE,
)
_SCAFFOLDING = re.compile(
    r"\bscene \d+(?:\.\d+)?\b|\b(?:as|back) in (?:chapter \d+|\d+\.\d+)\b"
    r"|(?:\b(?:e?scena|scène|szene|cena|сцен[аеуы])|المشهد|दृश्य|シーン|场景|장면) ?\d+\.\d+",
    re.IGNORECASE,
)
_HYPHENATED = re.compile(r"(?<![\w-])[^\W\d_]\w*(?:-\w+)+(?![\w-])")
_LONGEST_REFUSAL = 120
_LONGEST_REMARK = 240


def is_refusal(reply: str) -> bool:
    return count_words(reply) < _LONGEST_REFUSAL and bool(_REFUSAL.match(reply))


def tidy(reply: str, story: Story) -> str:
    """Empty if nothing but remarks was there."""
    # A model that loops can open a tag thousands of times, and each would be followed to the end in vain.
    text = _TO_LAST_CLOSE.sub(lambda head: _REASONING.sub("", head[0]), reply.replace("\r\n", "\n"))
    text = _STRAY_TAG.sub("", text).strip() + "\n"
    if handing_over := _HANDING_OVER.match(text):
        text = text[handing_over.end() :]
    lines = text.split("\n")
    for end, english in ((0, _OPENING), (-1, _CLOSING)):
        while lines and (not (line := lines[end].strip()) or english.fullmatch(line) or _is_remark(line, end)):
            del lines[end]

    def in_words(found: re.Match[str]) -> str:
        """`old-pete` becomes Old Pete, where the id is only the name with hyphens."""
        name, words = story.cast.names.get(found[0], ""), found[0].replace("-", " ")
        start = name.lower().find(words)
        return found[0] if start < 0 or _is_a_word(found[0], story) else name[start : start + len(words)]

    return _HYPHENATED.sub(in_words, "\n".join(lines)) + "\n" if lines else ""


def _is_remark(line: str, end: int) -> bool:
    """In any language of `remarks.toml`, since a model may answer in another than the book's."""
    return len(line) <= _LONGEST_REMARK and bool(_remarks()[end].fullmatch(line.strip("*_")))


@cache
def _remarks() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Those before a scene, and those after it."""
    tables = tomllib.loads((files("storygraph.engine.writing") / "remarks.toml").read_text(encoding="utf-8"))
    said = {kind: f"(?:{'|'.join(table[kind] for table in tables.values())})" for kind in tables["fr"]}
    stops, opens, closes = ".!?。！？؟।", r"[\[(（【〈《<]*", r"[\])）】〉》>]*"
    # A word that stands alone, in a script that has spaces. `сцена` is also in `сценарий`, and `cena` in `escenario`.
    work = rf"(?<![a-zа-я]){said['work']}(?![a-zа-я])"
    title = rf"(?:(?: ?[:：.,—–-] ?|\u3000)[^{stops}]{{0,80}})?"
    counted = r"第 ?[\d〇零一二三四五六七八九十百千]+ ?[章話话回]|(?:제 ?)?\d+ ?화|제 ?\d+ ?장"
    number = r"\d+(?:\.\d+)?|[ivxl]+|premier|prim[oa]|primer[oa]|primeir[oa]|eins|первая|ال\w+"
    sure = rf"[¡]?{said['sure']}[!,.！，、。،।] ?"
    opening = (
        rf"{opens}(?:{said['numbered']} ?(?:{number})|\d+\. kapitel|{said['named']}){closes}{title}{closes}"
        rf"|{opens}(?:{counted}){closes}(?: [^{stops}]{{1,30}}|{title}){closes}|{said['labels']} ?[:：].{{0,80}}"
        rf"|(?:{sure})?{said['here']}[^{stops}]{{0,60}}{work}[^{stops}]{{0,80}}[:：]"
        rf"|{sure}{said['here']}[^{stops}]{{0,60}}{work}[^{stops}]{{0,80}}[{stops}]"
        # Japanese and Korean put the verb last, and so end such a line with a full stop.
        rf"|(?:以下[がはに]|다음은|아래는|요청하신)[^{stops}]{{0,60}}{work}(?:です|になります|を書きました|입니다)[.。]"
    )
    unspoken = r"(?![—–-])(?!.*[\"“”«»„「『])"
    figure = r"(?:[约約약~]|(?:aprox|env|ca|circa|etwa|unas|cerca de|около|حوالي|लगभग)\w*\.?)? ?\d[\d,. ]*"
    closing = (
        rf"{opens}(?:{said['end']}|{figure}{said['count']}(?:, 공백 포함)?(?=[\])）】]))[.。]?{closes}"
        rf"|{opens}(?:[^\W\d]{{1,8}} (?:de )?)?{said['count']}(?:数|數| ?수| संख्या)? ?[:：] ?{figure}.{{0,20}}"
        rf"|{unspoken}(?=.*{said['offer']})(?=.*{said['change']})(?=.*{work}).*"
    )
    return re.compile(opening, re.IGNORECASE), re.compile(closing, re.IGNORECASE)


def flagged(prose: str, story: Story) -> Iterator[Doubt]:
    """What may be the story's scaffolding showing through, though only its writer can say."""
    for found in _SCAFFOLDING.finditer(prose):
        yield Doubt(quote=found[0], note=f"“{found[0]}” speaks of the book's numbering, not of the story.")
    for word in dict.fromkeys(_HYPHENATED.findall(prose)):
        is_id = word in story.scenes or word in story.cast.ids
        if is_id and word not in story.cast.names.get(word, "").lower() and not _is_a_word(word, story):
            yield Doubt(quote=word, note=f"“{word}” is an id from the story's files, and may not be meant as prose.")


def _is_a_word(hyphenated: str, story: Story) -> bool:
    """An id such as `rendez-vous` is also ordinary prose, if the book has used it so."""
    return any(hyphenated in scene.prose for scene in story.scenes.values())
