"""Write a story's planned scenes twice, with storygraph and from a rolling summary, and have them judged blind.

STORY is a story folder with a plan, and a traps.yaml that lists what its early scenes establish. Scenes with no facts
are read first. Both writers have the same model, poetics, goals, length and `brief_tokens`. The judge reads the whole
story and both continuations, once in each order.
"""

import shutil
from collections import Counter
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Literal

import yaml
from pydantic import BaseModel
from trials import all_of, bare_model, calls_in, each, options, prompt, tokens_of

from storygraph.engine.api import Book, finish
from storygraph.engine.length import estimate_tokens
from storygraph.engine.models.calls import Request
from storygraph.engine.record.folder import POETICS, read_files, read_text
from storygraph.engine.record.loading import load_story
from storygraph.engine.record.story import Story
from storygraph.engine.writing.syncing import sync
from storygraph.schema.plan import PlannedScene

ARMS = ("storygraph", "summary")
# A summary is asked for in words, and the budget is in tokens.
WORDS_TO_A_TOKEN = 0.7


class Contradiction(BaseModel):
    quote: str
    contradicts: str
    is_trap: bool


class Judgement(BaseModel):
    in_first: list[Contradiction]
    in_second: list[Contradiction]
    why_better: str
    better_prose: Literal["first", "second", "neither"]


@dataclass(frozen=True)
class Trial:
    source: Path
    story: Story
    work: Path
    model: str

    @property
    def planned(self) -> list[PlannedScene]:
        scenes = (scene for chapter in self.story.plan.chapters for scene in chapter.scenes)
        return [scene for scene in scenes if scene.id not in self.story.scenes]


def with_storygraph(trial: Trial) -> list[str]:
    folder = trial.work / "storygraph"
    if not folder.exists():
        shutil.copytree(trial.source, folder, ignore=shutil.ignore_patterns("traps.yaml"))
    finish(sync(folder, trial.model, "model"))
    while trial.planned[-1].id not in (scenes := load_story(read_files(folder)).scenes):
        outcome = finish(Book(folder, trial.model).write_next(reader="model"))
        if not outcome.saved:
            raise SystemExit(f"{folder / outcome.file} was turned away: {outcome.findings[0].message}")
    return [scenes[scene.id].prose for scene in trial.planned]


def with_summary(trial: Trial) -> list[str]:
    """The summary is brought up to date after each chapter of the story so far, and after each new scene."""
    story, models = trial.story, bare_model(trial.work / "summary", trial.model)
    writing, told = story.settings.writing, list(story.scenes.values())
    given = {"story": story, "poetics": read_text(trial.source, POETICS)}
    rest = prompt("summary-draft", **given, scene=trial.planned[0], summary="", last="")
    room = int((writing.brief_tokens - estimate_tokens(rest)) * WORDS_TO_A_TOKEN) - writing.words

    def updated(summary: str, prose: str, scene: str | None = None) -> str:
        asked = prompt("summary-update", summary=summary, prose=prose, words=room)
        return finish(models.write(Request("writer", "summary", "", asked, scene)))

    summary, proses = "", [told[-1].prose]
    for _, scenes in groupby(told, lambda scene: scene.chapter):
        summary = updated(summary, "\n* * *\n\n".join(scene.prose for scene in scenes))
    for scene in trial.planned:
        asked = prompt("summary-draft", **given, scene=scene, summary=summary, last=proses[-1])
        proses.append(finish(models.write(Request("writer", "draft", "", asked, scene.id))))
        summary = updated(summary, proses[-1], scene.id)
    return proses[1:]


def judged(trial: Trial, written: dict[str, list[str]], order: tuple[str, ...]) -> Judgement:
    traps = yaml.safe_load((trial.source / "traps.yaml").read_bytes())
    asked = prompt("judging", story=trial.story, traps=traps, versions=[written[arm] for arm in order])
    return finish(bare_model(trial.work / "judge", trial.model).ask(Request("critic", "judge", "", asked), Judgement))


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("story", type=Path, nargs="?", default=Path(__file__).parent / "trap-story")
    given = parser.parse_args()
    trial = Trial(given.story, load_story(read_files(given.story)), given.work.resolve(), given.model)
    written = dict(zip(ARMS, all_of(partial(arm, trial) for arm in (with_storygraph, with_summary)), strict=True))
    orders, ids = (ARMS, ARMS[::-1]), {scene.id for scene in trial.planned}
    for order, judgement in zip(orders, each(partial(judged, trial, written), orders), strict=True):
        better = dict(zip(("first", "second"), order, strict=True)).get(judgement.better_prose, "neither")
        print(f"\nWith {order[0]} first. The better prose: {better}. {judgement.why_better}")
        for arm, found in zip(order, (judgement.in_first, judgement.in_second), strict=True):
            print(f"  {arm}: {len(found)} contradictions, {sum(one.is_trap for one in found)} of them of a trap")
            for one in found:
                print(f"    «{one.quote}» {one.contradicts}")
    print()
    for arm in ARMS:
        calls = [call for call in calls_in(trial.work / arm) if call.scene in ids]
        drafts = [call.prompt_tokens for call in calls if call.purpose == "draft"]
        print(
            f"{arm}, for a scene: {len(calls) / len(ids):.1f} calls, {tokens_of(calls) // len(ids):,} tokens, "
            f"a draft prompt of {sum(drafts) // len(drafts):,}. In all: {dict(Counter(c.purpose for c in calls))}"
        )


if __name__ == "__main__":
    main()
