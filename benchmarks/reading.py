"""Have a model read stories afresh, and compare its reading with the one on record.

Each STORY is a story folder with its facts, and an answers.yaml whose `noticed` lists its slips, each with `scene`,
`quote` and `note`. Or it is a folder of ch_01.md and so on, with no facts to compare, whose slips are in
slips/NAME.yaml beside this script. The reader is given the manuscript alone. Afterwards one more call, which does see
the slips, says which of them each finding reports.
"""

import shutil
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from pathlib import Path

import yaml
from pydantic import BaseModel
from trials import bare_model, calls_in, each, options, prompt, share, tokens_of

from storygraph.engine.continuity.findings import DOUBT, Finding
from storygraph.engine.events import finish
from storygraph.engine.models.calls import Request
from storygraph.engine.models.shapes import read_answer
from storygraph.engine.record.folder import SETTINGS, read_files
from storygraph.engine.record.loading import load_story
from storygraph.engine.record.quotes import Page
from storygraph.engine.record.story import Story
from storygraph.engine.writing.syncing import sync
from storygraph.schema.entities import Entity
from storygraph.schema.replies import Reading

AGREEMENTS = {"deaths": ("dies",), "knowledge": ("learns", "acts_on", "unaware"), "cast": ("acts",)}


class Match(BaseModel):
    slip: int
    finding: int
    why: str


class Matches(BaseModel):
    matches: list[Match]


@dataclass(frozen=True)
class Reread:
    name: str
    folder: Path
    recorded: Story | None
    read: Story
    slips: list[dict[str, str]]
    findings: list[Finding]
    matches: list[Match]


def copy_prose(source: Path, folder: Path) -> None:
    (folder / "manuscript").mkdir(parents=True)
    (folder / SETTINGS).write_text(f'format = 1\ntitle = "{source.name}"\n')
    for chapter in source.glob("ch_*.md"):
        number = chapter.stem.removeprefix("ch_")
        shutil.copyfile(chapter, folder / "manuscript" / f"{number}-01-ch-{number}.md")
    for file in (*source.glob(SETTINGS), *source.glob("manuscript/*")):
        shutil.copyfile(file, folder / file.relative_to(source))


def reread(work: Path, model: str, source: Path) -> Reread:
    folder, is_story = work / source.name, (source / SETTINGS).exists()
    if not folder.exists():
        copy_prose(source, folder)
    findings = finish(sync(folder, model, "model")).checker.findings()
    labels = source / "answers.yaml" if is_story else Path(__file__).parent / "slips" / f"{source.name}.yaml"
    slips = yaml.safe_load(labels.read_bytes())["noticed"]
    matches = []
    if slips and findings:
        request = Request("critic", "match", "", prompt("matching", slips=slips, findings=findings))
        matches = finish(bare_model(work / f"{source.name}-matching", model).ask(request, Matches)).matches
    recorded = load_story(read_files(source)) if is_story else None
    return Reread(source.name, folder, recorded, load_story(read_files(folder)), slips, findings, matches)


def names_of(entity: Entity) -> set[str]:
    return {name.casefold().removeprefix("the ") for name in (entity.name, *entity.aliases)}


def counterparts(read: Story, recorded: Story) -> dict[str, str]:
    """For each character read, the recorded one who shares a name, or else whose name holds all the words of theirs."""
    people = [entity for entity in recorded.cast.entities.values() if entity.kind == "character"]
    pairs = {}
    for key, entity in read.cast.entities.items():
        own = names_of(entity)
        same = [other for other in people if own & names_of(other)] or [
            other for other in people if any({*a.split()} <= {*b.split()} for a in own for b in names_of(other))
        ]
        if entity.kind == "character" and same:
            pairs[key] = same[0].id
    return pairs


def told(story: Story, verbs: tuple[str, ...], same: dict[str, str]) -> set[tuple[str, ...]]:
    """Who does each thing in which scene. Two readings word a secret differently, so which secret is not compared."""
    return {
        (same.get(key := story.cast.ids[fact.who], key), fact.fact, "" if fact.fact == "dies" else scene.id)
        for scene in story.scenes.values()
        for fact in scene.facts.facts
        if fact.fact in verbs and fact.who and (fact.mode or scene.facts.mode) == "real"
    }


def duplicates(run: Reread) -> Iterator[str]:
    """Two of a kind that share a name, or that stand for one recorded character."""
    same = counterparts(run.read, run.recorded) if run.recorded else {}
    for one, other in combinations(run.read.cast.entities.values(), 2):
        is_same = names_of(one) & names_of(other) or (one.id in same and same[one.id] == same.get(other.id))
        if one.kind == other.kind and is_same:
            yield f"{one.id} and {other.id}"


def report(run: Reread) -> None:
    calls, words = calls_in(run.folder), sum(len(scene.prose.split()) for scene in run.read.scenes.values())
    quoted = []
    for call in calls:
        if call.outcome == "good":
            reading, page = read_answer(call.reply, Reading, None), Page(run.read.scenes[call.scene].prose)
            quoted += [bool(page.find(item.quote)) for item in (*reading.facts, *reading.doubts)]
    print(f"\n{run.name}: {len(run.read.scenes)} scenes, {words:,} words, {len(calls)} calls")
    print(f"  quotes that are real: {share(sum(quoted), len(quoted))}")
    if run.recorded:
        same = counterparts(run.read, run.recorded)
        for name, verbs in AGREEMENTS.items():
            read, recorded = told(run.read, verbs, same), told(run.recorded, verbs, {})
            agreed = share(len(read & recorded), len(recorded))
            print(f"  {name}: {agreed} of those recorded, and {len(read - recorded)} more")
    twins = list(duplicates(run))
    print(f"  duplicate entities: {len(twins)} among {len(run.read.cast.entities)}", *twins, sep="; ")
    print(f"  tokens per thousand words: {tokens_of(calls) * 1000 // words:,}")
    kinds = Counter(DOUBT if finding.rule == DOUBT else finding.severity for finding in run.findings)
    print(f"  findings: {kinds['error']} errors, {kinds['warning']} warnings, {kinds[DOUBT]} doubts")
    reported, used = {match.slip for match in run.matches}, {match.finding for match in run.matches}
    missed = [slip for number, slip in enumerate(run.slips, 1) if number not in reported]
    print(f"  noticed slips reported: {share(len(run.slips) - len(missed), len(run.slips))}")
    for slip in missed:
        print(f"    missed, in {slip['scene']}: {slip['note']}")
    for number, finding in enumerate(run.findings, 1):
        if number not in used:
            print(f"    not among them: {finding.severity} {finding.rule}, in {finding.scene}: {finding.message}")


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("stories", metavar="STORY", nargs="+", type=Path)
    given = parser.parse_args()
    for run in each(partial(reread, given.work.resolve(), given.model), [path.resolve() for path in given.stories]):
        report(run)


if __name__ == "__main__":
    main()
