"""What a `local` model's name refers to, and where its weights are kept."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from storygraph.engine.errors import BadInput

TRY_OUT = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
_HUB_NAME = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?:/((?:\w[\w.+-]*/)*\w[\w.+-]*\.gguf))?", re.ASCII | re.IGNORECASE)


@dataclass(frozen=True)
class Source:
    """A path on this machine, or else a repository on the Hugging Face Hub and perhaps one file in it."""

    converted: bool
    """It comes as safetensors, and becomes GGUF here."""
    path: Path | None = None
    repository: str = ""
    file: str | None = None

    @property
    def gguf(self) -> Path:
        """The file that runs. It exists only once it is whole."""
        if self.path and not self.converted:
            return self.path
        if self.path:
            shards = [(shard.name, shard.stat().st_mtime_ns) for shard in sorted(self.path.glob("*.safetensors"))]
            version = hashlib.sha256(repr((self.path, shards)).encode()).hexdigest()[:12]
            return cache_folder() / f"{self.path.name}-{version}.gguf"
        name = "/".join(filter(None, [self.repository, self.file])).replace("/", "--")
        return cache_folder() / (name if self.file else f"{name}.gguf")


def cache_folder() -> Path:
    return user_cache_path("storygraph", appauthor=False) / "models"


def source_of(model: str, story: Path) -> Source:
    """Decided from the name and the disk, with no request to the hub."""
    given = model.partition(":")[2]
    if not given:
        return Source(converted=True, repository=TRY_OUT)
    try:
        places = [story / Path(given).expanduser(), Path(given)]
        found = next((place.absolute() for place in places if place.exists()), None)
    except (OSError, RuntimeError) as error:
        raise BadInput(f"'{given}' cannot be opened as a model: {error}") from None
    if found:
        return Source(converted=found.is_dir(), path=found)
    named = _HUB_NAME.fullmatch(given)
    if not named or named[1].lower().endswith(".gguf"):
        raise BadInput(
            f"There is no model file at '{given}', in the story's folder or the current one. "
            "After local: give a .gguf file, OWNER/REPOSITORY or OWNER/REPOSITORY/FILE.gguf."
        )
    # By the hub's custom, a repository of GGUF files says so in its name.
    return Source(converted="gguf" not in given.lower(), repository=named[1], file=named[2])
