"""What a scene is called on the page. It has only an id, so the title is made from that."""

from storygraph.engine.views.desk import Sight
from storygraph.schema.fields import to_id

_CUT_SHORT = 20


def title_of(scene: str) -> str:
    words = scene.replace("-", " ")
    return words[:1].upper() + words[1:]


def titles_of(sight: Sight, beside_chapter: bool) -> dict[str, str]:
    """An imported scene's id is its chapter's title, perhaps cut short, with a number if the chapter has several.

    It takes that title, or only its number where the chapter's title stands beside it.
    """
    story, titles = sight.graph.story, {}
    chapters = {chapter.number: chapter.title for chapter in story.plan.chapters}
    for scene in story.scenes.values():
        chapter, stem = chapters.get(scene.chapter) or "", scene.id.removesuffix(f"-{scene.number}")
        # One that would have been a character's or a place's id has the chapter's number too.
        words = stem if stem == to_id(chapter) else stem.removesuffix(f"-{scene.chapter}")
        if words == to_id(chapter) or (len(words) >= _CUT_SHORT and to_id(chapter).startswith(words)):
            titles[scene.id] = f"Scene {scene.number}" if beside_chapter and stem != scene.id else chapter
        else:
            titles[scene.id] = title_of(scene.id)
    return titles
