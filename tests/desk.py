"""A story in mid-book, and the replies that a model might give when it writes on."""

import yaml
from stories import fact, lay_out, run, scene

SUPPER = {"id": "supper", "goal": "Ada asks Bram about the ledger.", "pov": "ada", "cast": ["ada", "bram"]}
CLEAN = 'Ada laid two plates.\n\n"Where is the ledger?" Ada asked.\n\nBram shrugged and cut the bread.\n'
HAUNTED = CLEAN + '\n"Ask me," said Cole.\n'
DRAFT, SAVED = "drafts/02-01-supper.md", "manuscript/02-01-supper.md"


def mid_book(folder, planned=(SUPPER,), **more):
    """Cole has drowned, and only Bram knows who set the barn alight."""
    return lay_out(
        folder,
        scene("flood", "acts ada", "acts cole", "dies cole", summary="Cole drowns at the weir.", where="weir"),
        scene("wake", "acts ada", "acts bram", fact("thread sale", status="introduced"), summary="They bury Cole."),
        entities=[{"id": "sale", "kind": "thread", "name": "Who will buy the mill"}],
        plan=[{"number": 2, "title": "After", "scenes": list(planned)}] if planned else None,
        settings='model = "openai:scripted"\n',
        **more,
    )


def reading(*facts, **more):
    acts = [fact("acts ada", quote="Ada laid two plates."), fact("acts bram", quote="Bram shrugged")]
    return {"summary": "Bram will not say where the ledger is.", "facts": [*acts, *facts], **more}


def haunted_reading():
    return reading(fact("acts cole", quote='"Ask me," said Cole.'))


def patch(old, new):
    return {
        "verdicts": [{"finding": 1, "why": "He is dead.", "verdict": "patch"}],
        "patches": [{"old": old, "new": new}],
    }


def write(folder, provider, *replies, arguments=()):
    provider.replies += replies
    return run(folder, "write", "next", *arguments)


def sheet_of(folder, name="supper"):
    return yaml.safe_load((folder / "facts" / f"{name}.yaml").read_text(encoding="utf-8"))


def record_of(folder):
    """The files that a change may touch."""
    paths = (path for pattern in ("*.*", "manuscript/*", "facts/*") for path in folder.glob(pattern) if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def asked(provider, number):
    return "\n".join(message["content"] for message in provider.requests[number]["messages"])
