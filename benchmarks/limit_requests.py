"""For each limit on what is asked of a story, a query, a rule or a request of a given size."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path

from limit_cases import ADA, MB, SCENE, LayOut, Limit, prose, put

_EXAMPLE = Path(__file__).parents[1] / "examples/story"
_CLIENTS = str(Path(__file__).with_name("limit_clients.py"))
# Each leaves a column `n`. The first two are one expression, inside which kglite looks at no limit of its own.
_ENDLESS = (
    "WITH range(1, 9000) AS r "
    "WITH reduce(t = 0, a IN r | t + reduce(u = 0, b IN r | u + reduce(v = 0, c IN r | v + c))) AS n"
)
_DOUBLING = "WITH size(reduce(text = 'a', turn IN range(1, 40) | text + text)) AS n"
_PATHS = "MATCH path = ()-[*]-() WITH collect(path) AS n"
_FINDING = "MATCH ()-[act:ACTS_IN]->() RETURN act.scene AS scene, [cite(act)] AS evidence, n AS cause"


def _example(story: Path) -> None:
    shutil.copytree(_EXAMPLE, story, dirs_exist_ok=True)


def command(arguments: Callable[[int], list[str]]) -> LayOut:
    def lay_out(story: Path, size: int) -> list[str]:
        _example(story)
        return arguments(size)

    return lay_out


def querying(cypher: str, *options: str) -> LayOut:
    return command(lambda size: ["query", cypher.replace("#", str(size)), *options])


def _text_of(megabytes: int) -> str:
    doubled = "reduce(text = 'a', turn IN range(1, 20) | text + text)"
    return f"UNWIND range(1, {megabytes}) AS n RETURN {doubled} AS text"


def ruling(opening: str) -> LayOut:
    def lay_out(story: Path, size: int) -> list[str]:
        _example(story)
        put(story, "rules/mine.cypher", f"{opening} {_FINDING}")
        return ["check"]

    return lay_out


def _rule_on_a_draft(story: Path, size: int) -> list[str]:
    """The rule has nothing to work on until someone acts, which only the draft has them do."""
    put(story, "rules/mine.cypher", f"MATCH ()-[:ACTS_IN]->() {_DOUBLING} {_FINDING}")
    return handing_in(lambda _: prose(1_000), lambda _: 1)(story, size)


def _sending(story: Path, sent: object, *client: str) -> list[str]:
    put(story.parent, "sent.json", json.dumps(sent))
    return [_CLIENTS, *client]


def handing_in(text: Callable[[int], str], facts: Callable[[int], int]) -> LayOut:
    def lay_out(story: Path, size: int) -> list[str]:
        put(story, "bible.yaml", ADA)
        lines = (draft := text(size)).splitlines()[::2]
        told = [{"fact": "acts", "who": "ada", "quote": lines[n % len(lines)][:60]} for n in range(facts(size))]
        sent = {"scene": "a", "prose": draft, "reading": {"summary": "Rain.", "facts": told}}
        return _sending(story, sent, "agent", "submit_draft")

    return lay_out


def agent_query(cypher: Callable[[int], str]) -> LayOut:
    def lay_out(story: Path, size: int) -> list[str]:
        _example(story)
        return _sending(story, {"cypher": cypher(size)}, "agent", "query")

    return lay_out


def _longest_scene(story: Path, size: int) -> list[str]:
    put(story, SCENE, prose(16 * MB))
    return _sending(story, {"scene": "a"}, "agent", "read_scene")


def _crowded_brief(story: Path, size: int) -> list[str]:
    """The client fails if the result is over 10,000 tokens, and is cut short if the brief was not made to fit."""
    people = [
        {"id": f"p{n}", "kind": "character", "name": f"Miller{n}", "description": prose(300 + n)} for n in range(300)
    ]
    put(story, "bible.yaml", {"entities": people})
    put(story, "story.toml", 'format = 1\ntitle = "Limits"\n[writing]\nbrief_tokens = 100000\n')
    return _sending(story, {"instruction": ", ".join(one["name"] for one in people)}, "agent", "brief")


def posting(route: str, sent: Callable[[str], dict[str, object]]) -> LayOut:
    def lay_out(story: Path, size: int) -> list[str]:
        text = prose(size * 49 // 100)
        put(story, SCENE, f"{text}\n\nRain.\n")
        body = json.dumps(sent(text))
        put(story.parent, "sent.json", body.ljust(size))
        return [_CLIENTS, "studio", route]

    return lay_out


def _words(opening: str, words: str, size: int) -> str:
    return (opening + words * size)[: size - 1] + "x"


_MEMORY = "1024 MB of memory"
REQUESTS = [
    Limit("a query's 10,000 rows", 10_000, querying("UNWIND range(1, #) AS n RETURN n")),
    Limit(
        "a query's 500,000 rows of work", 500_000, querying("UNWIND range(1, #) AS n WITH n ORDER BY n RETURN max(n)")
    ),
    Limit("a query's result of 64 MB", 63, command(lambda size: ["query", _text_of(size), "--json"]), "64 MB"),
    Limit("a query that doubles a string", None, querying(f"{_DOUBLING} RETURN n"), _MEMORY),
    Limit("a query for every path", None, querying(f"{_PATHS} RETURN n"), "500000 rows"),
    Limit("a query's two minutes", None, querying(f"{_ENDLESS} RETURN n"), "120 seconds"),
    Limit(
        "a SPARQL query's two minutes",
        None,
        querying("ASK { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i FILTER(STR(?a) = CONCAT(?f, ?i, '?')) }", "--sparql"),
        "120 seconds",
    ),
    Limit(
        "a SPARQL query for every three triples",
        None,
        querying("SELECT * { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }", "--sparql"),
        "memory",
    ),
    Limit("a rule's 10 seconds", None, ruling(_ENDLESS), "rules/mine.cypher: this rule ran past its limit of 10 s"),
    Limit("a rule for every path", None, ruling(_PATHS), _MEMORY),
    Limit("a rule that doubles a string, on a draft", None, _rule_on_a_draft, _MEMORY),
    Limit("an agent's draft of 1,200,000 characters", 1_200_000, handing_in(prose, lambda size: 1)),
    Limit("an agent's draft with 300 facts", 300, handing_in(lambda size: prose(200_000), lambda size: size)),
    Limit("an agent's 2,000 rows", 2_000, agent_query(lambda size: f"UNWIND range(1, {size}) AS n RETURN n")),
    Limit("an agent's query of 100,000 characters", 100_000, agent_query(lambda size: "RETURN 1".ljust(size, "\n"))),
    Limit("an agent's query of 30 seconds", None, agent_query(lambda _: f"{_ENDLESS} RETURN n"), "30 seconds"),
    Limit("an agent's query that doubles a string", None, agent_query(lambda _: f"{_DOUBLING} RETURN n"), _MEMORY),
    Limit(
        "an agent's result, from 400,000 values",
        None,
        agent_query(lambda _: "WITH range(1, 630) AS r RETURN [a IN r | [b IN r | {a: a, b: b}]] AS n"),
        "left out",
    ),
    Limit("an agent's result, from a scene of 16 MB", None, _longest_scene, "goes on at offset"),
    Limit("an agent's brief of 9,500 tokens", 9_500, _crowded_brief, ""),
    Limit(
        "a studio's save of 4 MB",
        4 * MB,
        posting("/api/save", lambda text: {"file": "manuscript/01-02-b.md", "text": text * 2, "version": None}),
    ),
    Limit(
        "a studio's combining of 4 MB",
        4 * MB,
        posting("/api/blend", lambda text: {"file": SCENE, "opened": text, "text": f"Snow.\n\n{text}"}),
    ),
    Limit(
        "a question of 2,000 characters",
        2_000,
        command(lambda size: ["ask", _words("what is ", "Wilf's kin and to ", size), "--no-model"]),
    ),
    Limit(
        "a request of 2,000 characters",
        2_000,
        command(lambda size: ["do", _words("keep going, ", "and then, please, rain ", size), "--model", "manual"]),
    ),
    Limit("a label of 200 characters", 200, command(lambda size: ["save", "a" * size])),
    Limit("a name of 200 characters", 200, command(lambda size: ["rename", "Wilf", "W" + "a" * (size - 1), "--yes"])),
]
