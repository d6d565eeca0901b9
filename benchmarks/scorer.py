"""Does the scorer tell prose from its damaged copy, how does it band real scenes, and what does it cost?

    python benchmarks/scorer.py DATA [damage] [bands] [languages] [hanna] [speed] [--develop]

DATA holds `novels/`, `llm-stories/` and `hanna/`. The English novels, in the order of their names, go alternately to
the report and to development; so do the model's stories. The one Korean story gives its first half to development.
The scorer's constants were set with `--develop`, and never by HANNA.
"""

import argparse
import gc
import json
import random
import time
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean, median

from damage import Vandal, damaged
from scipy.stats import pearsonr, spearmanr

from storygraph.engine.craft.cliches import cliches_in
from storygraph.engine.craft.guard import guard_book
from storygraph.engine.craft.lexicon import lexicon
from storygraph.engine.craft.scoring import score_text
from storygraph.engine.importing.gathering import gather
from storygraph.engine.importing.manuscript import language_of, read_manuscript
from storygraph.engine.importing.scenes import scenes_of
from storygraph.engine.length import count_words
from storygraph.engine.record.loading import load_story
from storygraph.schema.settings import Settings

PARTS = ("damage", "bands", "languages", "hanna", "speed")
SETTINGS = {language: Settings(language=language) for language in ("en", "ko")}
APART = ("held back", "unlisted")
PASSAGE_WORDS = {"en": (200, 1_200), "ko": (150, 600)}


def scenes_in(path):
    """As `import` divides it."""
    book = read_manuscript(gather([path], path.parent / "no-story"), None).book
    return [scene.prose for chapter in book.chapters for scene in scenes_of(chapter.blocks)]


def novels(data, language):
    texts = {path: path.read_text("utf-8", "replace") for path in sorted((data / "novels").glob("*.txt"))}
    return [path for path, text in texts.items() if language_of(text[:50_000]) == language]


def books(data, language, develop):
    """Each book's scenes."""
    if language == "en":
        return {path.stem: scenes_in(path) for path in novels(data, "en")[develop::2]}
    halves = {}
    for path in novels(data, "ko"):
        paragraphs = "\n\n".join(scenes_in(path)).split("\n\n")
        middle = len(paragraphs) // 2
        halves[path.stem] = ["\n\n".join(paragraphs[:middle] if develop else paragraphs[middle:])]
    return halves


def passages(scenes, language, count, chance):
    """Whole paragraphs, from anywhere in a scene."""
    least, most = PASSAGE_WORDS[language]
    found = []
    while len(found) < count:
        paragraphs, wanted, taken = chance.choice(scenes).split("\n\n"), chance.randint(least, most), []
        for paragraph in paragraphs[chance.randrange(len(paragraphs)) :]:
            taken.append(paragraph)
            if (wanted := wanted - len(paragraph.split())) <= 0:
                found.append("\n\n".join(taken))
                break
    return found


def lines_of(path):
    return [line.strip() for line in path.read_text("utf-8").splitlines() if line.strip()] if path else ()


def damage(given):
    for language, settings in SETTINGS.items():
        chance = random.Random(given.seed)
        shelf = books(given.data, language, given.develop)
        real = [one for scenes in shelf.values() for one in passages(scenes, language, given.passages, chance)]
        scores = [score_text(one, settings) for one in real]
        outside = (lines_of(given.cliches), lines_of(given.feelings)) if language == "en" else ()
        print(f"\n{language}: {len(real)} passages of {', '.join(shelf)}")
        print(f"median {median(s.total for s in scores):.3f}; {fmean(s.band == 'passes' for s in scores):.0%} pass")
        print(f"{'':38}real wins  median  still pass")
        for kind, makes in Vandal(language, chance, *outside).makes().items():
            rows = {name: [score_text(damaged(one, make), settings) for one in real] for name, make in makes.items()}
            # These two are hard by construction, and stand apart from their kind's figure.
            pooled = [one for name, row in rows.items() if not name.startswith(APART) for one in row]
            for name, copies in {"ALL": pooled, **rows}.items():
                wins = fmean(scores[at % len(real)].total > copy.total for at, copy in enumerate(copies))
                middle, passing = median(s.total for s in copies), fmean(s.band == "passes" for s in copies)
                print(f"{kind if name == 'ALL' else f'  {name}':38}{wins:9.1%}{middle:8.2f}{passing:12.0%}")


def bands(given):
    stories = sorted(path for path in (given.data / "llm-stories").iterdir() if path.is_dir())
    groups = {
        "novels, development": [(path, "en") for path in novels(given.data, "en")[1::2]],
        "novels, report": [(path, "en") for path in novels(given.data, "en")[::2]],
        "novels, Korean": [(path, "ko") for path in novels(given.data, "ko")],
        "llm-stories, development": [(path, "en") for path in stories[1::2]],
        "llm-stories, report": [(path, "en") for path in stories[::2]],
    }
    print(f"\n{'':32}scenes  median  passes  borderline  weak")
    for group, works in groups.items():
        if given.develop and "development" not in group:
            continue
        rows = {path.name: [score_text(one, SETTINGS[code]) for one in scenes_in(path)] for path, code in works}
        for name, scores in {"ALL": [one for row in rows.values() for one in row], **rows}.items():
            count, tally = len(scores), Counter(score.band for score in scores)
            shares = [tally[band] / count for band in ("passes", "borderline", "weak")]
            print(
                f"{group if name == 'ALL' else f'  {name}':32}{count:6}{median(s.total for s in scores):8.2f}"
                f"{shares[0]:8.0%}{shares[1]:12.0%}{shares[2]:6.0%}"
            )


def languages(given):
    """Where there is no lexicon. Each work is cut into scenes of about 700 words, and those are damaged."""
    print(f"\n{'no lexicon':32}scenes  passes  looped passes  chopped passes")
    for code in ("de", "ja", "zh"):
        settings, makes = Settings(language=code), Vandal("en", random.Random(given.seed)).makes()
        for path in novels(given.data, code)[-1:]:
            pieces, size = [""], 700 if code == "de" else 1_400
            for paragraph in "\n\n".join(scenes_in(path)).split("\n\n"):
                pieces[-1] += f"{paragraph}\n\n"
                pieces += [""] * (count_words(pieces[-1]) > size)
            rows = [pieces[:-1]]
            # The vandal knows only scripts with spaces.
            for kind in ("loops", "one shape") if code == "de" else ():
                rows.append([damaged(one, make) for one in rows[0] for make in makes[kind].values()])
            shares = [fmean(score_text(one, settings).band == "passes" for one in row) for row in rows]
            print(f"{path.stem:32}{len(rows[0]):6}", *(f"{share:7.0%}{'':7}" for share in shares))


def hanna(given):
    stories = [json.loads(line) for line in lines_of(given.data / "hanna" / "human_stories_rated.jsonl")]
    totals = [score_text(story["story"], SETTINGS["en"]).total for story in stories]
    lengths = [len(story["story"].split()) for story in stories]
    ratings = defaultdict(list)
    for story in stories:
        rated = {key: value for key, value in story.items() if isinstance(value, float)}
        for criterion, rating in {**rated, "mean of all": fmean(rated.values())}.items():
            ratings[criterion].append(rating)
    print(f"\nHANNA, {len(stories)} stories   Spearman: scorer  length   Pearson: scorer  length")
    for criterion, rated in ratings.items():
        found = [test(one, rated).statistic for test in (spearmanr, pearsonr) for one in (totals, lengths)]
        print("{:20}{:16.2f}{:8.2f}{:18.2f}{:8.2f}".format(criterion, *found))
    print(f"The scorer with length: Spearman {spearmanr(totals, lengths).statistic:.2f}")


def speed(given):
    """The whole book is guarded, and each scene scored. Each side is loaded first, and is new to the book."""
    import spacy

    print(f"\n{'processor seconds':28}spaCy   guard  scorer   ratio")
    for language, settings in SETTINGS.items():
        for path in novels(given.data, language)[1::2] if given.develop else novels(given.data, language):
            scenes = {f"manuscript/1-{n}-s{n}.md": one.encode() for n, one in enumerate(scenes_in(path), 1)}
            story = load_story({"story.toml": f'language = "{language}"'.encode(), **scenes})
            proses = [scene.prose for scene in story.scenes.values()]
            # spaCy's Korean needs MeCab, so Korean is set against its tokeniser for any language.
            nlp = spacy.blank("en" if language == "en" else "xx")
            lexicon.cache_clear()
            nlp("Warm."), lexicon(language).count(["warm"], ""), cliches_in("Warm.", language)
            theirs = seconds(lambda nlp=nlp, proses=proses: [len(nlp(prose)) for prose in proses])
            guarding = seconds(lambda story=story: guard_book(story))
            scoring = seconds(lambda proses=proses, settings=settings: [score_text(one, settings) for one in proses])
            print(f"{path.stem:26}{theirs:7.2f}{guarding:8.2f}{scoring:8.2f}{(guarding + scoring) / theirs:8.1f}")


def seconds(work):
    gc.collect()
    started = time.process_time()
    work()
    return time.process_time() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; all if none is named")
    parser.add_argument("--develop", action="store_true", help="use the development books, and leave HANNA out")
    parser.add_argument("--seed", type=int, default=7)
    parser.add_argument("--passages", type=int, default=40, help="from each book")
    parser.add_argument("--cliches", type=Path, help="somebody else's English clichés, one a line, for one more make")
    parser.add_argument("--feelings", type=Path, help="the same, of emotion words")
    given = parser.parse_args()
    if unknown := set(given.parts) - set(PARTS):
        parser.error(f"there is no part called {min(unknown)}")
    for part in (damage, bands, languages, hanna, speed):
        if part.__name__ in (given.parts or PARTS) and not (given.develop and part is hanna):
            part(given)


if __name__ == "__main__":
    main()
