"""Working out what each view shows first, before it is asked for."""

from contextlib import suppress
from pathlib import Path
from threading import Event

from storygraph.cli.studio import drawn, manuscript, writing
from storygraph.engine.errors import StorygraphError
from storygraph.engine.views.desk import Desk

VIEWS = (manuscript, drawn, writing)
_WATCH_SECONDS = 1.0


class Warmth:
    def __init__(self, folder: Path) -> None:
        self.desk = Desk(folder)
        self._warmed = ""

    def warm(self) -> None:
        """A piece at a time, so that a request can come between. A broken story is reported by the view that opens."""
        self._warmed = self.desk.stamp()
        with suppress(StorygraphError, OSError):
            for piece in (piece for view in VIEWS for piece in view.WARM):
                # Before the look, which would project a story that is still changing.
                if self.desk.stamp() != self._warmed:
                    return
                with self.desk.look() as sight, suppress(StorygraphError):
                    sight.kept(piece)

    def keep_warm(self, closed: Event, seconds: float = _WATCH_SECONDS) -> None:
        """Warm again whenever the files have changed and then lain still.

        The page cannot prompt this, since it is hidden and silent while the author is in another editor.
        """
        seen = self._warmed
        while not closed.wait(seconds):
            before, seen = seen, self.desk.stamp()
            if seen == before != self._warmed:
                self.warm()
