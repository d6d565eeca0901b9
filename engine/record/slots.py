"""Where a scene that has no prose yet will go."""

from pydantic import BaseModel

from storygraph.engine.errors import BadInput
from storygraph.engine.record.folder import PLAN, scene_file
from storygraph.engine.record.story import Story
from storygraph.schema.facts import SceneFacts
from storygraph.schema.plan import PlannedChapter, PlannedScene


class Slot(BaseModel, frozen=True, defer_build=True):
    chapter: int
    number: int
    scene: PlannedScene
    title: str | None = None  # of the chapter
    tone: str | None = None  # of the arc
    hook: str | None = None  # of the chapter, if this scene closes it
    written: str | None = None  # the file of the scene that is being rewritten

    @property
    def place(self) -> str:
        return f"{self.chapter}.{self.number}"

    @property
    def file(self) -> str:
        return self.written or scene_file(self.chapter, self.number, self.scene.id)

    def blank_sheet(self, story: Story) -> SceneFacts:
        """What the plan says of the scene. Other files may name the entities of a cut scene that it replaces."""
        cut = story.scenes[self.scene.id].sheet if self.scene.id in story.scenes else story.cut.get(self.scene.id)
        entities = cut.content.entities if cut else ()
        return SceneFacts(when=self.scene.when, where=self.scene.where, pov=self.scene.pov, entities=entities)


def next_planned(story: Story) -> Slot | None:
    for chapter in sorted(story.plan.chapters, key=lambda chapter: chapter.number):
        for index, scene in enumerate(chapter.scenes):
            if scene.id not in story.scenes:
                return _slot(story, chapter, index)
    return None


def at_the_end(story: Story, scene: PlannedScene, new_chapter: bool = False, title: str | None = None) -> Slot:
    last = next(reversed(story.scenes.values()), None)
    if last and not new_chapter:
        chapter, number = last.chapter, last.number + 1
    else:
        chapter, number = last.chapter + 1 if last else 1, 1
    planned = next((planned.title for planned in story.plan.chapters if planned.number == chapter), None)
    return Slot(chapter=chapter, number=number, scene=scene, title=planned or (title if number == 1 else None))


def _slot(story: Story, chapter: PlannedChapter, index: int) -> Slot:
    """After the chapter's written scenes, but before any that the plan puts later."""
    later = {scene.id for scene in chapter.scenes[index + 1 :]}
    number = 1
    for written in (scene for scene in story.scenes.values() if scene.chapter == chapter.number):
        if written.id not in later:
            number = written.number + 1
        elif written.number > number:
            break
        else:
            cause = f"'{chapter.scenes[index].id}' is planned before {written.file}, and no number is free there"
            raise BadInput(f"{cause}. Give that scene a higher number, or move this one in the plan", PLAN)
    arc = story.plan.arc_of(chapter.number)
    return Slot(
        chapter=chapter.number,
        number=number,
        scene=chapter.scenes[index],
        title=chapter.title,
        tone=arc.tone if arc else None,
        hook=None if later else chapter.hook,
    )
