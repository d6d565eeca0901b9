import pytest

from storygraph.engine.importing.gathering import gather
from storygraph.engine.importing.manuscript import read_manuscript
from storygraph.engine.record.starting import start_story


@pytest.fixture
def story(tmp_path):
    start_story(tmp_path / "story")
    return tmp_path / "story"


@pytest.fixture
def saved(tmp_path):
    """Saves a file outside the story."""

    def save(name, content):
        path = tmp_path / "desk" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def divided(tmp_path):
    return lambda *paths, encoding=None: read_manuscript(gather(paths, tmp_path / "story"), encoding).book
