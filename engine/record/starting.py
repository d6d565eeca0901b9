"""A new story, whose files teach their own format."""

from importlib.resources import files
from pathlib import Path

import tomlkit

from storygraph.engine.errors import BadInput
from storygraph.engine.plain_text import encodable
from storygraph.engine.record.documents import read_settings
from storygraph.engine.record.folder import SETTINGS, read_text
from storygraph.engine.saving import write_bytes
from storygraph.schema.languages import iso_code

AGENTS = "AGENTS.md"


def start_story(folder: Path, title: str | None = None, language: str = "en") -> list[str]:
    """Returns the files that it wrote. One that is already there stays, though a .gitignore gains `.env`."""
    if (folder / SETTINGS).exists():
        raise BadInput(f"{folder} is already a story, so nothing was changed.")
    starter = files("storygraph.engine.record") / "starter"
    texts = {file.name: file.read_text(encoding="utf-8") for file in starter.iterdir() if file.is_file()}
    settings = tomlkit.parse(texts.pop(SETTINGS))
    title = title or folder.resolve().name.replace("-", " ").replace("_", " ").title()
    settings.update(title=encodable(title), language=iso_code(language) or language)
    # story.toml comes last, since it is what makes the folder a story.
    texts |= {"facts/README.md": texts.pop("facts.md"), ".gitignore": ".env\n", SETTINGS: tomlkit.dumps(settings)}
    try:
        read_settings(texts[SETTINGS].encode())
    except BadInput as error:
        raise BadInput(error.cause) from None
    (folder / "manuscript").mkdir(parents=True, exist_ok=True)
    written = [file for file in texts if not (folder / file).exists()]
    for file in written:
        write_bytes(folder / file, texts[file].encode())
    ignored = folder / ".gitignore"
    if b".env" not in ignored.read_bytes().split():
        # A key in .env must not reach a repository.
        write_bytes(ignored, ignored.read_bytes().rstrip(b"\r\n") + b"\n.env\n")
    return sorted(written)


def add_agents_file(folder: Path, text: str) -> bool:
    """An AGENTS.md of the author's own gains the text at its end. False if it already speaks of storygraph."""
    own = read_text(folder, AGENTS).rstrip()
    if "storygraph" in own:
        return False
    write_bytes(folder / AGENTS, f"{own}\n\n{text}\n".lstrip("\n").encode())
    return True
