"""What a model might answer at each step from a premise to a bible."""

from stories import put

from storygraph.engine.events import Notice
from storygraph.engine.models.calls import Models
from storygraph.engine.planning.groundwork import GROUNDWORK
from storygraph.engine.record.loading import load_settings
from storygraph.engine.record.locks import sole_writer
from storygraph.engine.record.starting import start_story

POETICS = {
    "commitments": ["Close third person, past tense."],
    "refusals": ["No weather that agrees with the mood."],
    "register": ["Short, plain sentences."],
}
WEIGHING = [{"number": n, "strength": f"Strength {n}.", "risk": f"Risk {n}.", "score": 5 + n} for n in (1, 2, 3)]
_STORIES = {
    "The Ticket": "Oda finds an unpunched ticket on a drowned man.",
    "Low Water": "Jost sells the ferry to pay a blackmailer.",
    "The Bridge": "An engineer comes to make the island's one trade needless.",
}
PLOTS = {
    "plots": [{"title": t, "engine": "A want.", "story": story, "ending": "It ends."} for t, story in _STORIES.items()],
    "weighing": WEIGHING,
    "why": "It costs the most.",
    "chosen": 2,
}


def growth(title="Slack Water"):
    return {
        "title": title,
        "premise": f"The premise of {title}.",
        "people": ["Oda, who counts the fares."],
        "world": "An estuary in 1911.",
        "opening": "A body at the slip.",
        "turns": ["She finds the ticket."],
        "ending": "She keeps the ferry.",
        "question": "What is owed to a father?",
    }


def seed_replies(title="Slack Water"):
    crossing = {"weighing": WEIGHING, "taken": "The second, with the third's ending.", "seed": growth(title)}
    return [growth("Tame"), growth("Bolder"), growth("Wildest"), crossing]


def person(key, name, **more):
    inner = {field: f"The {field} of {key}." for field in ("backstory", "want", "conflict", "arc", "voice")}
    return {"id": key, "name": name, "description": f"Of the ferry, {key}.", **inner, **more}


def secret(**more):
    return {"id": "crossing", "name": "Jost crossed that night", "known_by": ["jost"], "reveal_in": 3, **more}


def bible(**more):
    return {
        "characters": [
            person("oda", "Oda Brandt", aliases=["Oda"], traits=[{"key": "eye colour", "value": "grey"}]),
            person("jost", "Jost Brandt", relations=[{"to": "oda", "as": "parent"}]),
            {"id": "stranger", "name": "Emil Kray", "description": "Drowned.", "dead": True},
        ],
        "places": [
            {"id": "island", "name": "the island"},
            {"id": "slip", "name": "the slip", "inside": "island"},
            {"id": "town", "name": "the town"},
        ],
        "routes": [{"from": "island", "to": "town", "hours": 2}],
        "lore": [{"id": "charter", "name": "the charter", "description": "No boat may cross after dark."}],
        "objects": [{"id": "punch", "name": "the ticket punch", "holder": "jost"}],
        "secrets": [secret()],
        "threads": [{"id": "who-drowned", "name": "Who the drowned man was", "due": 2}],
        "motifs": [{"id": "bell", "name": "the landing bell"}],
        **more,
    }


def new_story(folder, more="", model="openai:scripted", premise="A ticket was never punched."):
    start_story(folder)
    idea = f'premise = "{premise}"\n' if premise else ""
    put(folder, "story.toml", f'model = "{model}"\ngenre = "mystery"\n{idea}[book]\nchapters = 3\n{more}')
    return folder


def step(folder, name, *arguments, **options):
    """The files that it wrote, and its notices."""
    notices = []
    with sole_writer(folder):
        work = GROUNDWORK[name](Models(folder, load_settings(folder)), *arguments, **options)
        try:
            while True:
                if isinstance(event := next(work), Notice):
                    notices.append(event.text)
        except StopIteration as stop:
            return stop.value, "\n".join(notices)


def text(folder, file):
    return (folder / file).read_text(encoding="utf-8")


def edit(folder, file, old, new):
    assert old in text(folder, file)
    put(folder, file, text(folder, file).replace(old, new, 1))
