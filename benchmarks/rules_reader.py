"""Precision and recall of the rules reader against story folders whose scenes already have facts.

    python benchmarks/rules_reader.py FOLDER [--show]

FOLDER holds story folders. Each scene is read with its story's whole cast, and scored per scene and character.
Only real facts are expected, and two ids joined by `same_as` are one character.
"""

import argparse
import tomllib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from storygraph.engine.reading.rules.reader import read_by_rules
from storygraph.schema.entities import Entity

VERBS = ("acts", "dies")


def load(path: Path) -> dict[str, Any]:
    # BaseLoader keeps `no` and `21:30` as the text that was typed.
    return (yaml.load(path.read_text(encoding="utf-8"), yaml.BaseLoader) or {}) if path.exists() else {}


def entities_of(story: Path) -> dict[str, Entity]:
    declared: dict[str, dict[str, Any]] = {}
    for path in (story / "bible.yaml", *sorted(story.glob("facts/*.yaml"))):
        for entry in load(path).get("entities", ()):
            declared[entry["id"]] = entry | declared.get(entry["id"], {})
    return {id: Entity.model_validate(entry) for id, entry in declared.items()}


def outcomes(story: Path) -> Iterator[tuple[str, str, str]]:
    """For each scene, character and verb: the verb, `right`, `wrong` or `missed`, and where."""
    language = tomllib.loads((story / "story.toml").read_text(encoding="utf-8")).get("language", "en")
    entities = entities_of(story)
    person = {id: entity.same_as or id for id, entity in entities.items() if entity.kind == "character"}
    for path in sorted(story.glob("manuscript/*.md")):
        scene = path.stem.split("-", 2)[-1]
        labels = load(story / "facts" / f"{scene}.yaml")
        if not labels:
            continue
        expected = {
            (fact["fact"], person[fact["who"]]): fact.get("quote")
            for fact in labels.get("facts", ())
            if fact["fact"] in VERBS
            and fact["who"] in person
            and fact.get("mode", labels.get("mode", "real")) == "real"
        }
        facts = read_by_rules(path.read_text(encoding="utf-8"), entities.values(), language)
        read = {(fact.fact, person[fact.subject]): fact.quote for fact in facts if fact.fact in VERBS}
        for key, quote in (expected | read).items():
            outcome = "missed" if key not in read else "right" if key in expected else "wrong"
            yield key[0], outcome, f"{story.name}/{scene} {key[1]}: {quote!r}"


def share(part: int, whole: int) -> str:
    return f"{part / whole:.2f} ({part}/{whole})" if whole else "none"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="a folder of story folders")
    parser.add_argument("--show", action="store_true", help="list each wrong and each missed fact")
    arguments = parser.parse_args()
    stories = sorted(path.parent for path in arguments.folder.glob("*/story.toml"))
    if not stories:
        parser.error(f"no story folder in {arguments.folder}")
    counts: Counter[tuple[str, str]] = Counter()
    for story in stories:
        for verb, outcome, where in outcomes(story):
            counts[verb, outcome] += 1
            if arguments.show and outcome != "right":
                print(f"{outcome:6} {verb} {where}")
    for verb in VERBS:
        right, wrong, missed = (counts[verb, outcome] for outcome in ("right", "wrong", "missed"))
        print(f"{verb}: precision {share(right, right + wrong)}, recall {share(right, right + missed)}")


if __name__ == "__main__":
    main()
