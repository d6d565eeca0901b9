"""Working out what each view shows first, before it is asked for."""

import time
from contextlib import suppress
from pathlib import Path
from threading import Thread

from storygraph.cli.studio import drawn, manuscript, writing
from storygraph.engine.errors import StorygraphError
from storygraph.engine.views.desk import Desk

VIEWS = (manuscript, writing, drawn)
# So that a run of saves, or of scenes, is not slowed by warming after each.
_QUIET_SECONDS = 4


class Warmth:
    def __init__(self, folder: Path) -> None:
        self.desk = Desk(folder)
        self._warmed, self._seen, self._since = "", "", 0.0

    def warm(self) -> None:
        """A piece at a time, so that a request can come between. A broken story is reported by the view that opens."""
        self._warmed = self.desk.stamp()
        with suppress(StorygraphError, OSError):
            for piece in (piece for view in VIEWS for piece in view.WARM):
                with self.desk.look() as sight, suppress(StorygraphError):
                    if sight.stamp != self._warmed:
                        return
                    sight.kept(piece)

    def notice(self, stamp: str) -> None:
        """Warm again what was warm, once the files have changed and then lain still."""
        if stamp != self._seen:
            self._seen, self._since = stamp, time.monotonic()
        elif self._warmed not in ("", stamp) and time.monotonic() - self._since > _QUIET_SECONDS:
            self._warmed = stamp
            Thread(target=self.warm, daemon=True).start()
