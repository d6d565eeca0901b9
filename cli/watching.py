"""Doing something again whenever a file that the checker reads is saved."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import watchfiles

from storygraph.cli.screen import aside, out, plain
from storygraph.engine.continuity.rulebook import RULES
from storygraph.engine.errors import StorygraphError
from storygraph.engine.record.folder import BIBLE, PLAN, SETTINGS, WAIVERS

_WATCHED = (SETTINGS, BIBLE, PLAN, WAIVERS, "manuscript", "facts", RULES)
_ENDINGS = ("", ".md", ".yaml", ".yml", ".toml", ".cypher")
_WAKE_MS = 200


def on_every_save(folder: Path, check: Callable[[], object], clear: bool) -> None:
    """Until Ctrl-C. A file that is half typed is reported, and the watch goes on."""

    def matters(_: watchfiles.Change, changed: str) -> bool:
        path = Path(changed)
        inside = any(path.is_relative_to(folder / name) for name in _WATCHED)
        # An editor's swap and backup files change as one types.
        return inside and path.name[0] not in ".~#" and path.suffix.lower() in _ENDINGS

    # The first check waits for the first timeout, so that no save falls between it and the start of the watch.
    saves = watchfiles.watch(
        folder, watch_filter=matters, rust_timeout=_WAKE_MS, yield_on_timeout=True, ignore_permission_denied=True
    )
    with suppress(KeyboardInterrupt):
        for turn, changes in enumerate(saves):
            if turn and not changes:
                continue
            if clear:
                out.clear()
            try:
                check()
            except (StorygraphError, OSError) as error:
                aside.print(plain(str(error)))
            aside.print(f"Checked at {time.strftime('%H:%M:%S')}. Watching for a save; Ctrl-C ends.", style="dim")
