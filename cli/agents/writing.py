"""The tools that bring a scene into the manuscript. Each docstring is what an agent is told of the tool."""

from contextlib import closing
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from time import monotonic
from typing import Annotated, Any, TypeVar

from anyio import from_thread
from mcp.server.mcpserver import Context
from pydantic import Field

from storygraph.cli.agents.answers import MOST_TOKENS, as_json
from storygraph.cli.agents.reading_shape import PlainPatch, SceneReading
from storygraph.engine.brief.briefing import make_brief
from storygraph.engine.continuity.findings import errors_in
from storygraph.engine.errors import BadInput
from storygraph.engine.events import Notice, Step, Work
from storygraph.engine.graph.story_graph import open_graph
from storygraph.engine.models.calls import Models
from storygraph.engine.prompts.templates import render
from storygraph.engine.record.loading import load_settings
from storygraph.engine.writing.handing_in import HandedIn, Saving, Submission, hand_in, reading_guide, slot_for
from storygraph.engine.writing.undoing import undo
from storygraph.engine.writing.write_next import write_next

T = TypeVar("T")

_BRIEF_TOKENS = MOST_TOKENS - 500
_SECONDS_BETWEEN_REPORTS = 5

Instruction = Annotated[str, Field(max_length=20_000, description="What the author wants of the scene, if anything.")]
NewChapter = Annotated[bool, Field(description="The scene opens a chapter. Only where no scene is planned.")]


@dataclass(frozen=True)
class Writing:
    folder: Path
    model: str | None

    def brief(self, instruction: Instruction = "", new_chapter: NewChapter = False) -> str:
        """What you need to write the next scene yourself: its id, goal and length, the book's style, who is there and
        what each of them knows, who is dead, the open threads, and how the last scene ended. Calls no model."""
        graph = open_graph(self.folder)
        slot = slot_for(graph.story, new_chapter=new_chapter)
        tokens = min(graph.story.settings.writing.brief_tokens, _BRIEF_TOKENS)
        made = make_brief(graph, slot, instruction, tokens, foresee=True)
        return render("agents-brief", slot=slot, brief=made.text, new_chapter=new_chapter)

    def reading_guide(
        self,
        names: Annotated[str, Field(max_length=20_000, description="Who and what your prose names.")] = "",
    ) -> str:
        """How to record the next scene's facts, with the ids of the story's people, places, objects, secrets, threads
        and events. Call it once your prose is written: it lists secrets that the brief keeps from the writer."""
        graph = open_graph(self.folder)
        return reading_guide(graph, slot_for(graph.story), names)

    def submit_draft(
        self,
        ctx: Context[None, Any],
        scene: Annotated[str, Field(min_length=1, max_length=200, description="The id that `brief` gave.")],
        reading: SceneReading,
        prose: Annotated[
            str, Field(description="The whole scene in Markdown, with no title. Leave it out to use your last draft.")
        ] = "",
        patches: Annotated[
            tuple[PlainPatch, ...],
            Field(description="Small changes to the prose. Each `old` is a passage that stands in it exactly once."),
        ] = (),
        save: Annotated[
            Saving,
            Field(
                description="`if_clean` saves only if there is nothing to report. `despite_warnings` saves unless "
                "something is an error. `no` only checks."
            ),
        ] = "if_clean",
        new_chapter: NewChapter = False,
    ) -> str:
        """Hand in a scene that you wrote from `brief`, with its facts. Needs no API key, and calls no model.

        Each fact is held to its quote, the prose is searched for what the facts leave out, and the whole story is
        checked with the scene in it. If `saved` is true, it is in the manuscript. If not, it waits under drafts/, and
        `next` says what to do about:
        - `findings`: contradictions. The first `evidence` is the offending passage, and the rest what it contradicts.
        - `omissions`: someone dead whom the prose names and the facts do not account for.
        - `dropped`: facts of yours that could not be used, each with the cause.
        - `held`: facts that bind nothing until the author accepts them, such as a death that you did not record.

        To mend a draft, call this again with `patches` or new `prose`, and with the whole `reading` as it now is."""
        client = ctx.request_context.session.client_params
        submission = Submission(scene, reading, prose, patches, new_chapter, client.client_info.name if client else "")
        handed, notes = _followed(hand_in(self.folder, submission, save), ctx)
        outcome = handed.outcome
        report = {
            "findings": sorted(outcome.findings, key=lambda finding: finding.severity != "error"),
            "omissions": handed.omissions,
            "dropped": handed.dropped,
            "held": [fact.as_written() for fact in handed.held],
            "notes": notes,
        }
        about = {"scene": outcome.scene, "file": outcome.file, outcome.unit: outcome.words, "facts": outcome.facts}
        said = {name: entries for name, entries in report.items() if entries}
        return as_json({"saved": outcome.saved, "next": _advice(handed), **about, **said})

    def write_next(self, ctx: Context[None, Any], instruction: Instruction = "") -> str:
        """Have the story's own model write the next scene, read it, repair it and save it. This spends the author's
        API credit, and may take minutes; if it is stopped, the same call goes on from there. To write the scene
        yourself, use `brief` and `submit_draft`."""
        models = Models(self.folder, load_settings(self.folder), self.model)
        # The try-out model is a download of gigabytes, which an agent should not set off unasked.
        if not models.is_named("writer") and models.name("writer") == "local":
            raise BadInput("This story has no model and no API key. Write the scene with `brief` and `submit_draft`.")
        outcome, notes = _followed(write_next(self.folder, instruction, self.model), ctx)
        return as_json({"outcome": replace(outcome, appraisal=None), "notes": notes})

    def undo(self, ctx: Context[None, Any]) -> str:
        """Take back the last change to the story, whoever made it, and say which it was. A scene that was saved
        returns to drafts/. The author can bring the change back with `storygraph redo`."""
        undone, notes = _followed(undo(self.folder), ctx)
        return as_json({"undone": undone, "notes": notes})


def _advice(handed: HandedIn) -> str:
    findings = handed.outcome.findings
    return render(
        "agents-advice",
        handed=handed,
        errors=errors_in(findings),
        barred=errors_in(findings) or any(omission.blocks for omission in handed.omissions),
    ).replace("\n", " ")


def _followed(work: Work[T], ctx: Context[None, Any]) -> tuple[T, list[str]]:
    """Runs it to its end or to the client's cancellation. Progress keeps a client from giving up on a long call."""
    notes: list[str] = []
    reports, reported, doing = count(1), monotonic(), ""
    with closing(work):
        while True:
            from_thread.check_cancelled()
            try:
                event = next(work)
            except StopIteration as stop:
                return stop.value, notes
            if isinstance(event, Notice):
                notes.append(event.text)
            elif isinstance(event, Step):
                doing = f"{event.name}: {event.detail}"
            if isinstance(event, Step) or monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
                from_thread.run(ctx.report_progress, next(reports), None, doing)
                reported = monotonic()
