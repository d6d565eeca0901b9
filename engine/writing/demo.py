"""The example story, and the contradiction that the demo plants in a copy of it."""

from importlib.resources import as_file, files
from pathlib import Path
from shutil import copyfile, copytree, ignore_patterns

from storygraph.engine.errors import BadInput
from storygraph.engine.graph.story_graph import open_graph
from storygraph.engine.record.changes import commit
from storygraph.engine.record.documents import read_yaml
from storygraph.engine.record.editing import rewritten
from storygraph.engine.record.folder import facts_file, read_text
from storygraph.engine.record.locks import sole_writer
from storygraph.schema.facts import Fact
from storygraph.schema.fields import Id, Part

_EXAMPLES = files("storygraph.examples")


class Slip(Part):
    scene: Id
    paragraph: str
    fact: Fact


def copy_example(folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()):
        raise BadInput(f"{folder} is not empty, so the example was not copied there. Name a new folder.")
    with as_file(_EXAMPLES / "story") as story:
        copytree(story, folder, copy_function=copyfile, ignore=ignore_patterns(".*"), dirs_exist_ok=True)
    (folder / ".gitignore").write_text(".env\n")


def plant_slip(folder: Path) -> Slip:
    """A change like any other, so `undo` takes it out again."""
    slip = read_yaml(Slip, "slip.yaml", (_EXAMPLES / "slip.yaml").read_bytes()).content
    with sole_writer(folder):
        scene, file = open_graph(folder).story.scenes[slip.scene], facts_file(slip.scene)
        sheet = scene.facts.model_copy(update={"facts": (*scene.facts.facts, slip.fact)})
        changed = {
            scene.file: f"{scene.prose}\n{slip.paragraph}\n",
            file: rewritten(sheet, file, read_text(folder, file)),
        }
        commit(folder, "plant a contradiction", changed)
    return slip
