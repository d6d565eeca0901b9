"""The guard on real books: how many slips it reports, and its time with the scorer's against spaCy's tokeniser.

    python benchmarks/guard.py DATA [--show RULE] [--only NAME]

DATA holds `novels/` (text), `llm-stories/` (a folder each) and `litbank/quotations/` (excerpts of other novels).
Each is cut into scenes as `import` cuts it. Times are processor seconds.
"""

import argparse
import tempfile
import time
from collections import Counter
from pathlib import Path

import spacy

from storygraph.engine.craft.guard import guard_book
from storygraph.engine.craft.scoring import score_scene
from storygraph.engine.importing.bringing import propose
from storygraph.engine.length import count_words
from storygraph.engine.record.loading import load_story


def story_of(path):
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "story.toml").write_text("format = 1\n")
        proposal = propose(Path(folder), [path], reader="rules")
    wanted = {name: text for name, text in proposal.files.items() if name.startswith(("manuscript/", "story.toml"))}
    return load_story({**proposal.basis, **{name: text.encode() for name, text in wanted.items()}})


def measure(path, show):
    story = story_of(path)
    prose, language = "\n\n".join(scene.prose for scene in story.scenes.values()), story.settings.language
    started = time.process_time()
    found = guard_book(story)
    guarded = time.process_time()
    for key in story.scenes:
        score_scene(story, key)
    scored = time.process_time()
    slips = [slip for slips in found.values() for slip in slips]
    for slip in (slip for slip in slips if slip.rule in show):
        print(f"    {slip.sentence}")
    # spaCy needs a further package to tokenise Korean or Japanese.
    nlp = spacy.blank("xx" if language in ("ko", "ja") else language)
    nlp.max_length = len(prose) + 1
    before = time.process_time()
    nlp(prose)
    blank, words, rules = time.process_time() - before, count_words(prose), Counter(slip.rule for slip in slips)
    print(
        f"{path.stem:28}{words:8,} words {len(slips) / words * 10_000:5.1f} in 10,000  guard "
        f"{(guarded - started) / blank:.1f}x, with the scorer {(scored - started) / blank:.1f}x  {dict(rules)}"
    )
    return words, rules


def total(name, results):
    words, rules = sum(words for words, _ in results), sum((rules for _, rules in results), Counter())
    rates = {rule: round(count / words * 10_000, 2) for rule, count in rules.most_common()}
    print(f"{name}: {words:,} words, {rules.total():,} slips, {rules.total() / words * 10_000:.1f} in 10,000 {rates}\n")


def excerpt(path, show):
    """A sentence to a line, with a space between tokens, so only its phrases can be looked for."""
    story = load_story({"story.toml": b"format = 1\n", "manuscript/01-01-excerpt.md": path.read_bytes()})
    slips = [slip for slip in guard_book(story)["excerpt"] if slip.rule in ("stock-phrase", "cliche", "tics")]
    for slip in (slip for slip in slips if slip.rule in show):
        print(f"    {slip.sentence}")
    words = sum(any(map(str.isalpha, token)) for token in path.read_text(encoding="utf-8").split())
    return words, Counter(slip.rule for slip in slips)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--show", nargs="*", default=[], help="print the slips of these rules")
    parser.add_argument("--only", default="", help="the works with this in their path")
    given = parser.parse_args()
    works = {
        "novels": (measure, (path for path in given.data.glob("novels/*.txt") if "latin1" not in path.name)),
        "llm-stories": (measure, (path for path in given.data.glob("llm-stories/*") if path.is_dir())),
        "litbank": (excerpt, given.data.glob("litbank/quotations/*.txt")),
    }
    for name, (take, paths) in works.items():
        if results := [take(path, given.show) for path in sorted(paths) if given.only in str(path)]:
            total(name, results)


if __name__ == "__main__":
    main()
