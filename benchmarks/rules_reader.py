"""Measure the rules reader: cast, deaths and false errors on novels, speakers on LitBank, and the cost of an import.

usage: python benchmarks/rules_reader.py DATA [--only novels|speakers|scenes] [--book NAME] [--show] [--pipeline NAME]

DATA holds `novels/` with its `answers.yaml`, `litbank/quotations/`, and story folders in `read-stories/`.
Novels go through the real `storygraph import`, in a temporary folder. Times are CPU times.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml
from rapidfuzz.fuzz import ratio

from storygraph.engine.events import finish
from storygraph.engine.reading.rules import trained
from storygraph.engine.reading.rules.book import read_book
from storygraph.engine.reading.rules.cast import find_cast
from storygraph.engine.reading.rules.sentences import Lines
from storygraph.engine.reading.rules.sightings import fold, parse
from storygraph.engine.reading.rules.speakers import speeches
from storygraph.engine.reading.rules.words import full_names
from storygraph.engine.record.changes import current_files
from storygraph.engine.record.loading import load_story

COMMAND = [sys.executable, "-c", "from storygraph.cli.main import main; main()"]
TOKENISE = """
import spacy, sys, time
text, tokenizer = open(sys.argv[1], encoding="utf-8").read(), spacy.blank("en").tokenizer
start = time.process_time()
tokenizer(text)
print(time.process_time() - start)
"""


def share(part: int, whole: int) -> str:
    return f"{part}/{whole} ({part / whole:.1%})" if whole else "none"


def storygraph(*arguments: object) -> str:
    ran = subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True)
    if ran.returncode not in (0, 1) or not ran.stdout:
        sys.exit(ran.stderr)
    return ran.stdout


def timed_import(story: Path, book: Path) -> tuple[float, float, int]:
    """CPU seconds, seconds by the clock, and peak megabytes."""
    command = [*COMMAND, "-C", str(story), "import", str(book), "--reader", "rules", "--yes"]
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        sys.exit(f"{book.name} did not import")
    return usage.ru_utime + usage.ru_stime, time.perf_counter() - start, usage.ru_maxrss // 1024


def score_cast(cast: list[dict[str, Any]], answers: dict[str, Any]) -> Iterator[tuple[str, bool, str]]:
    """A main character is right if all the listed names are on one entry, and no other main character's are."""
    groups = {names[0]: names for names in answers.get("cast", ())}
    bearers = {
        name: {entry["id"] for entry in cast if name in (entry["name"], *entry["aliases"])}
        for names in groups.values()
        for name in names
    }
    entries = {first: set().union(*(bearers[name] for name in names)) for first, names in groups.items()}
    for first, names in groups.items():
        alone = not any(entries[first] & ids for other, ids in entries.items() if other != first)
        right = alone and len(entries[first]) == 1 and all(bearers[name] for name in names)
        yield "cast", right, str({name: sorted(bearers[name]) for name in names})
    dead = {entry["id"] for entry in cast if entry["dies_in"]}
    yield from (("die", bool(entries[name] & dead), name) for name in answers.get("die", ()))
    yield from (("survive", not entries[name] & dead, name) for name in answers.get("survive", ()))


def novels(data: Path, wanted: str, show: bool) -> None:
    totals: Counter[str] = Counter()
    for name, answers in yaml.safe_load((data / "novels/answers.yaml").read_text(encoding="utf-8")).items():
        if not re.search(wanted, name) or re.match("[a-z]{2}_", name):
            continue
        book = data / "novels" / name
        with tempfile.TemporaryDirectory() as folder:
            story = Path(folder, "story")
            storygraph("init", story)
            seconds, clock, megabytes = timed_import(story, book)
            cast = json.loads(storygraph("-C", story, "cast", "--json"))
            findings = json.loads(storygraph("-C", story, "check", "--json"))["findings"]
        bare = float(subprocess.check_output([sys.executable, "-c", TOKENISE, book]))
        errors = [finding for finding in findings if finding["severity"] == "error"]
        counts = Counter(words=len(book.read_text(encoding="utf-8").split()), errors=len(errors))
        misses = [f"error: {error['message']} {[cited['quote'] for cited in error['evidence']]}" for error in errors]
        for measure, right, detail in score_cast(cast, answers):
            counts.update({measure: 1, f"{measure} right": right})
            misses += [] if right else [f"{measure}: {detail}"]
        totals.update(counts)
        print(f"{name}: {summary(counts)}")
        print(f"  import {seconds:.1f} s ({clock:.1f} s by the clock), {megabytes} MB;", end=" ")
        print(f"tokenising {bare:.1f} s; ratio {seconds / bare:.1f}")
        for miss in misses if show else ():
            print(f"  {miss}")
    print(f"all novels: {summary(totals)}")


def summary(counts: Counter[str]) -> str:
    shares = (f"{key} {share(counts[f'{key} right'], counts[key])}" for key in ("cast", "die", "survive"))
    return f"{', '.join(shares)}, {counts['errors']} errors in {counts['words']:,} words"


def excerpt(path: Path) -> tuple[str, list[tuple[int, int, str]]]:
    """LitBank's tokens as prose, and each quotation's span and speaker.

    LitBank keeps no paragraphs, so one is begun at each sentence that opens with a quotation or follows one.
    """
    rows = [line.split("\t") for line in path.with_suffix(".ann").read_text(encoding="utf-8").splitlines()]
    speakers = {row[1]: row[2] for row in rows if row[0] == "ATTRIB"}
    quotes = [((int(r[2]), int(r[3])), (int(r[4]), int(r[5])), speakers.get(r[1])) for r in rows if r[0] == "QUOTE"]
    prose, offsets, last, open_marks = "", {}, "", set[str]()
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines()):
        for place, token in enumerate(line.split(" ")):
            if token in ('"', "'", "_") and (token != "'" or token in open_marks or not last.endswith("s")):
                role = "closes" if token in open_marks and place else "opens"
                (open_marks.add if role == "opens" else open_marks.discard)(token)
            else:
                clings = re.fullmatch(r"[.,;:!?)”’]+|n['’]t|['’](?:s|d|m|ll|re|ve)", token)
                role = "opens" if token in ("“", "‘", "(") else "closes" if clings else ""
            marks = "\"'“”‘’"
            turn = not place and ((role == "opens" and token in marks) or (last in marks and token[:1].isupper()))
            prose += "\n\n" if turn else "" if role == "closes" or last == "opens" else " "
            offsets[number, place] = len(prose)
            prose, last = prose + token, role if role == "opens" else token
    return prose, [(offsets[a], offsets[b], who) for a, b, who in quotes if who and a in offsets and b in offsets]


def judge(label: str, names: list[str]) -> str:
    """`right` if LitBank's label shares a name with the entry and no title is of the other sex.

    A label such as `his_mother` cannot be compared with a name, and is `described`.
    """
    words = re.findall(r"[^\W\d_]+", label)
    gold, forms = parse(" ".join(words)), [parse(name) for name in names]
    own = {piece for form in forms for word in form.words or form.titles for piece in re.split("[ '-]", word)}
    own.update(full for piece in list(own) for full in full_names().get(piece, ()))
    # The labels were typed by hand: `Katherine` for Katharine.
    if any(ratio(fold(word), piece) >= 85 for word in words for piece in own):
        clash = (gold.has("his") and forms[0].has("hers")) or (gold.has("hers") and forms[0].has("his"))
        return "wrong" if clash else "right"
    described = not gold.words or words[0].islower() or words[0].lower() in ("a", "the", "narrator")
    return "described" if described else "wrong"


def speakers(data: Path, show: bool) -> None:
    counts: Counter[tuple[str, str]] = Counter()
    for number, path in enumerate(sorted((data / "litbank/quotations").glob("*.txt"))):
        prose, quotes = excerpt(path)
        half = "held-out half" if number % 2 else "tuning half"
        cast = find_cast([prose], [], "en", ())
        names = {entry.id: [entry.name or "", *entry.aliases] for entry in cast.declared[0]}
        people = [pair for pair in cast.mentions[0] if cast.kinds[pair[0].entity] == "character"]
        found = [speech for speech in speeches(list(Lines(prose, people).narration()), cast.sexes) if speech.who]
        for start, end, label in quotes:
            middle = (start + end) // 2
            said = next((s for s in found if middle in range(*s.sentence.spans[s.at])), None)
            outcome = "unnamed" if not said else judge(label, names[said.who or ""])
            counts.update((group, outcome) for group in (half, "all", f"by {said.how}" if said else ""))
            if show and said and outcome != "right":
                print(
                    f"  {half}, {outcome}, {path.stem[:20]}: {said.who} by {said.how}, not {label}: "
                    f"{prose[start : end + 50][-110:]!r}"
                )
    for group in sorted({group for group, _ in counts if group}):
        right, wrong, vague, unnamed = (counts[group, key] for key in ("right", "wrong", "described", "unnamed"))
        named = right + wrong + vague
        print(f"speakers, {group}: right {share(right, right + wrong)} where the label is a name,", end=" ")
        print(f"{share(right, named)} of all" + (f"; coverage {share(named, named + unnamed)}" if unnamed else ""))


def scenes(data: Path, show: bool) -> None:
    """Against stories that already have facts, each read with its own cast, and scored by scene and character."""
    counts: Counter[str] = Counter()
    for settings in sorted(data.glob("read-stories/*/story.toml")):
        story = load_story(current_files(settings.parent))
        proses = {key: scene.prose for key, scene in story.scenes.items()}
        sheets = finish(read_book(proses, story.cast.entities.values(), story.settings.language, story.cast.ids))
        for key, scene in story.scenes.items():
            real = [fact for fact in scene.facts.facts if (fact.mode or scene.facts.mode) == "real"]
            expected = {story.cast[fact.subject].id for fact in real if fact.fact == "acts"}
            expected = {who for who in expected if story.cast[who].kind == "character"}
            read = {
                fact.who: fact.quote for fact in sheets[key].facts if fact.fact == "acts" and fact.who in story.cast.ids
            }
            counts.update(right=len(expected & read.keys()), read=len(read), expected=len(expected))
            for who in read.keys() - expected if show else ():
                print(f"  {settings.parent.name}/{key} {who}: {read[who]!r}")
    print(
        f"on stage: right {share(counts['right'], counts['read'])}, found {share(counts['right'], counts['expected'])}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=("novels", "speakers", "scenes"))
    parser.add_argument("--book", default="", help="only the novels whose file name matches this pattern")
    parser.add_argument("--show", action="store_true", help="list each miss")
    parser.add_argument("--pipeline", default="off", help="a trained spaCy pipeline; none by default")
    arguments = parser.parse_args()
    os.environ[trained.SETTING] = arguments.pipeline
    if arguments.only in (None, "novels"):
        novels(arguments.data, arguments.book, arguments.show)
    if arguments.only in (None, "speakers"):
        speakers(arguments.data, arguments.show)
    if arguments.only in (None, "scenes"):
        scenes(arguments.data, arguments.show)


if __name__ == "__main__":
    main()
