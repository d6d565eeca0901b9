"""A reader's doubts: how much each is worth a look, the passage that it is against, and whether a rule proves it."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from functools import cached_property

from storygraph.engine.continuity.findings import Doubted, Evidence, Finding
from storygraph.engine.graph.store import Row
from storygraph.engine.graph.story_graph import StoryGraph
from storygraph.engine.length import UNSPACED
from storygraph.engine.record.folder import text_in
from storygraph.engine.record.quotes import Page, Span

_SENTENCE = re.compile(r"\S(?:[^.!?。！？\n]|\n(?!\s*\n))*[.!?。！？]*[\"'”’»」*_]*")
# A script without spaces is compared by pairs of characters.
_WORD = re.compile(rf"(?=([{UNSPACED}]{{2}}))|([^\W\d_{UNSPACED}]{{3,}}|[\uac00-\ud7af]{{2}})")
_SLIGHT = re.compile(
    "the|and|but|for|nor|not|now|yet|was|were|are|has|had|have|been|did|does|she|her|him|his|its|you|your|they|them|"
    "their|this|that|these|those|there|here|then|than|with|from|into|out|who|what|when|where|which|said|says|would|"
    "could|will|one|all|any|about|again|already|never|only|same|scene|chapter"
)
# Their evidence shows where a fact or a name stands, and says nothing against the passage.
_PROVE_NOTHING = ("stale-fact", "confusable-names")
_RARE = 3  # a word in more of a scene's sentences than this points to none of them


class Doubts:
    def __init__(self, graph: StoryGraph) -> None:
        self._graph = graph
        self._pages: dict[str, Page] = {}
        self._sentences: dict[str, list[tuple[re.Match[str], set[str]]]] = {}

    def weighed(self, finding: Finding, row: Row) -> Finding:
        """With its rank, and with the other passage, if its reader quoted it or one stands out."""
        note, against = row["remark"], row["against"]
        other = self._quoted(row) or (self._passage(finding, row) if against not in (None, "bible") else None)
        rank = 1 if other else 2 if against else 3 if note else 4
        evidence = (*finding.evidence, other) if other else finding.evidence
        return replace(finding, evidence=evidence, doubted=Doubted(note, against, rank))

    def folded(self, findings: list[Finding]) -> list[Finding]:
        """A doubt that another finding proves becomes a note of that finding."""
        proofs: dict[str | None, list[Finding]] = defaultdict(list)
        for finding in sorted(findings, key=lambda finding: finding.severity):
            if not finding.doubted and finding.rule not in _PROVE_NOTHING:
                for scene in dict.fromkeys([finding.scene, *(item.scene for item in finding.evidence)]):
                    proofs[scene].append(finding)
        notes: dict[str, list[str]] = defaultdict(list)
        kept = []
        for finding in findings:
            doubted = finding.doubted
            if doubted and (proof := next((p for p in proofs[finding.scene] if self._proves(p, finding)), None)):
                notes[proof.id] += filter(None, [doubted.note])
            else:
                kept.append(finding)
        return [replace(found, notes=tuple(notes[found.id])) if found.id in notes else found for found in kept]

    def _proves(self, proof: Finding, doubt: Finding) -> bool:
        assert doubt.doubted
        if (proof.severity, doubt.severity) == ("warning", "error"):
            return False
        passage, against = doubt.evidence[0], doubt.doubted.against
        if proof.scene == doubt.scene and (here := self._span(passage)):
            cited = (self._span(item) for item in proof.evidence if item.file == passage.file)
            if any(span and span.start < here.end and here.start < span.end for span in cited):
                return True
        scenes = {item.scene or "bible" for item in proof.evidence}
        if against not in scenes or proof.scene not in (doubt.scene, against):
            return False
        said = _words(f"{doubt.doubted.note} {passage.quote}")
        subjects = [self._names[key] for key in proof.cause.split() if key in self._names]
        return bool(subjects) and all(words & said for words in subjects)

    @cached_property
    def _names(self) -> dict[str, set[str]]:
        """A secret's name is a sentence, in which someone's name alone does not point to the secret."""
        rows = self._graph.rows("context/entities")
        names = {row["key"]: _words(" ".join([row["name"], *(row["aliases"] or ())])) for row in rows}
        people = {word for row in rows if row["kind"] == "character" for word in names[row["key"]]}
        return {row["key"]: names[row["key"]] - (set() if row["kind"] == "character" else people) for row in rows}

    def _page(self, file: str) -> Page:
        if file not in self._pages:
            self._pages[file] = Page(text_in(self._graph.files, file))
        return self._pages[file]

    def _span(self, item: Evidence) -> Span | None:
        page = self._page(item.file)
        start = sum(len(line) + 1 for line in page.text.split("\n", item.line)[: item.line - 1])
        return page.find(item.quote, start) if item.quote else None

    def _quoted(self, row: Row) -> Evidence | None:
        file, quote = row["against_file"], row["contradicts"]
        if not quote or row["against"] == "bible" or not (span := self._page(file).find(quote)):
            return None
        line = self._page(file).line(span.start)
        return Evidence(row["against_key"], file, line, quote, row["against_told"], "the passage that it contradicts")

    def _passage(self, doubt: Finding, row: Row) -> Evidence | None:
        """The sentence that shares the most rare words with the doubt, if it shares two and no other does as well."""
        file = row["against_file"]
        page = self._page(file)
        if file not in self._sentences:
            self._sentences[file] = [(found, _words(found[0])) for found in _SENTENCE.finditer(page.text)]
        sentences, said = self._sentences[file], _words(f"{row['remark']} {doubt.evidence[0].quote}")
        counts = Counter(word for _, words in sentences for word in words & said)
        rare = {word for word, count in counts.items() if count <= _RARE}
        scored = sorted(((len(words & rare), found.start(), found[0]) for found, words in sentences), reverse=True)
        if not scored or scored[0][0] < 2 or (len(scored) > 1 and scored[1][0] == scored[0][0]):
            return None
        _, start, sentence = scored[0]
        says = "the sentence there that is nearest to the doubt"
        return Evidence(row["against"], file, page.line(start), sentence.strip(), row["against_told"], says)


def _words(text: str) -> set[str]:
    found = (pair or word for pair, word in _WORD.findall(text.casefold()))
    return {word.removesuffix("s") for word in found if not _SLIGHT.fullmatch(word)}
