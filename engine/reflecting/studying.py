"""Reading another book for its manner, into `annotations/`. Of that file, only the practices ever reach a writer."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from storygraph.engine.brief.briefing import make_brief
from storygraph.engine.brief.voice import ANNOTATIONS, VOICE_HEADING, studied
from storygraph.engine.craft.text import parse, words_of
from storygraph.engine.errors import BadInput
from storygraph.engine.events import Notice, Step, Work
from storygraph.engine.graph.story_graph import open_graph
from storygraph.engine.importing.gathering import gather
from storygraph.engine.importing.manuscript import language_of, read_manuscript
from storygraph.engine.length import UNSPACED, count_words, estimate_tokens
from storygraph.engine.models.calls import Models, Request
from storygraph.engine.models.terms import Terms
from storygraph.engine.planning import papers
from storygraph.engine.planning.next_scene import open_slot
from storygraph.engine.planning.proposals import one_line
from storygraph.engine.prompts.templates import render
from storygraph.engine.record.folder import free_name, read_text
from storygraph.engine.record.loading import load_settings
from storygraph.engine.record.locks import sole_writer
from storygraph.engine.reflecting.filing import as_text, page, poetics_of, require_capable, tell_of_misquotes
from storygraph.engine.reflecting.measures import manner_of
from storygraph.engine.reflecting.passages import Shown, ending, opening
from storygraph.schema.fields import to_id
from storygraph.schema.reflections import Study

MOST_PRACTICES = 6
_PASSAGES, _PASSAGE_TOKENS = 10, 800
_MEASURED_PASSAGES = 80
_FEWEST_WORDS = 80
_LONGEST_PRACTICE = 130  # tokens
_QUOTED = re.compile(r"""["“«「『]([^"“”«»「」『』]+)["”»」』]|(?<!\w)['‘](.+?)['’](?!\w)""")
_NAME = re.compile(r"(?<=[^\W\d_] )[A-ZÀ-ÞА-Я][^\W\d_]{2,}")


@dataclass(frozen=True)
class Studied:
    source: str
    file: str
    text: str
    measures: dict[str, float]
    practices: list[str]


def study(
    folder: Path,
    source: Path,
    focus: str = "",
    model: str | None = None,
    encoding: str | None = None,
    terms: Terms | None = None,
) -> Work[Studied]:
    """`source` is a file or a folder, as for `import`. Nothing of it is added to the manuscript."""
    source = next((path for path in (source, folder / source, folder / "uploads" / source) if path.exists()), source)
    chapters = read_manuscript(gather([source], folder), encoding).book.chapters
    whole = "\n\n".join(block.text for chapter in chapters for block in chapter.blocks if not block.level)
    if (words := count_words(whole)) < _FEWEST_WORDS:
        raise BadInput(f"this is too short to show a manner. Give at least {_FEWEST_WORDS} words", str(source))
    name = one_line(source.resolve().name)
    with sole_writer(folder):
        settings = load_settings(folder)
        models = Models(folder, settings, model, terms)
        require_capable(models, "critic", "study a book")
        passages, wider = _passages(whole, _PASSAGES), "\n\n".join(_passages(whole, _MEASURED_PASSAGES).values())
        measures = manner_of(parse(wider, language_of(wider) or settings.language))
        shown, original = Shown(passages), _Original(whole, wider, settings.language)

        def require_sound(answer: Study) -> None:
            if not answer.observations or not any(answer.practices):
                raise ValueError("Give both observations and practices.")
            shown.require(one.quote for one in answer.observations)
            if faults := [
                f"Practice {n} {f}." for n, one in enumerate(answer.practices, 1) if (f := original.fault(one))
            ]:
                raise ValueError(f"{' '.join(faults)} Describe the manner briefly, in words of your own.")

        yield Step("study", f"{name}, by {models.name('critic')}")
        system = render("reflect-study-system", settings=settings, poetics=poetics_of(models), most=MOST_PRACTICES)
        prompt = render("reflect-study", passages=passages, measures=measures, focus=one_line(focus))
        answer = yield from models.ask(Request("critic", "study", system, prompt), Study, require_sound)
        cited = [(one, at) for one in answer.observations if (at := shown.cite(one.quote))]
        yield from tell_of_misquotes(len(answer.observations) - len(cited))
        practices, by = list(filter(None, answer.practices))[:MOST_PRACTICES], models.name("critic")
        about = {"source": name, "words": words, "passages": len(passages), "by": by, "heading": VOICE_HEADING}
        text = page("reflect-study-file", answer=answer, cited=cited, practices=practices, measures=measures, **about)
        file = yield from _save(folder, name, text, by)
        yield from _tell_of_budget(folder, file)
        return Studied(str(source), file, text, measures, practices)


def _passages(whole: str, most: int) -> dict[str, str]:
    """By how far in each lies. They are spread from the opening to the close, and each begins a paragraph if it can."""
    if estimate_tokens(whole) <= most * _PASSAGE_TOKENS:
        return {"the whole": whole}
    passages, stride = {"the opening": opening(whole, _PASSAGE_TOKENS)}, len(whole) // (most - 1)
    for at in range(1, most - 1):
        start = max(whole.find("\n\n", at * stride, at * stride + stride // 8), at * stride)
        passages[f"{at / (most - 1):.0%} in"] = opening(whole[start : (at + 1) * stride], _PASSAGE_TOKENS)
    return passages | {"the close": ending(whole, _PASSAGE_TOKENS)}


class _Original:
    """All of the source, since a model may know by heart a passage that it was not shown."""

    def __init__(self, whole: str, sample: str, language: str) -> None:
        self._words = f" {' '.join(words_of(whole))} "
        counts, lowered = Counter(_NAME.findall(sample)), set(re.findall(r"\w+", sample))
        # German gives every noun a capital.
        is_telling = not language.startswith("de")
        self._names = {name for name, n in counts.items() if is_telling and n >= 5 and name.lower() not in lowered}

    def fault(self, practice: str) -> str:
        """Why a writer must not be given this."""
        words, run = words_of(practice), 6
        if re.search(f"[{UNSPACED}]", practice):
            run = 10
        elif re.search("[가-힣]", practice):
            run = 4
        quoted = (words_of(found[1] or found[2]) for found in _QUOTED.finditer(practice))
        runs = (words[at : at + run] for at in range(len(words) - run + 1))
        for some in (*(some for some in quoted if len(some) * 2 >= run), *runs):
            if f" {(phrase := ' '.join(some))} " in self._words:
                return f"repeats the source's words “{phrase}”"
        if named := sorted(self._names & set(re.findall(r"\w+", practice))):
            return f"names {named[0]}, from the source"
        return "is too long" if estimate_tokens(practice) > _LONGEST_PRACTICE else ""


def _save(folder: Path, name: str, text: str, by: str) -> Work[str]:
    """A source that is studied again has one annotation, not two."""
    stem, title = f"{ANNOTATIONS}/{to_id(Path(name).stem) or 'source'}", text.partition("\n")[0]
    taken = (f"{ANNOTATIONS}/{path.name}" for path in sorted(folder.glob(f"{stem}*.md")))
    same = (file for file in taken if read_text(folder, file).partition("\n")[0] == title)
    file = next(same, None) or free_name(folder, f"{stem}.md")
    if (old := read_text(folder, file)) == text:
        return file
    files = {file: text}
    if old:
        files[copy := free_name(folder, file.replace("/", "/earlier/", 1))] = old
        yield Notice(f"The earlier {file} is now {copy}, which no brief uses.")
    papers.save(folder, "", files, {file: f"a study of {as_text(name)}, by {by}"}, f"study {name}")
    return file


def _tell_of_budget(folder: Path, file: str) -> Work[None]:
    graph, own = open_graph(folder), studied(folder).get(Path(file).stem, [])
    voice = make_brief(graph, open_slot(graph.story)).poetics
    if (carried := sum(practice in voice for practice in own)) < len(own):
        yield Notice(
            f"A brief has room for {carried} of these {len(own)} practices. Delete those that matter least, "
            "here or in another annotation, or raise brief_tokens under [writing] in story.toml."
        )
