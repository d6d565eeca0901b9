"""Imports every work in a data folder: are its chapters right, is any word lost, and what does it cost?

    python benchmarks/importing.py DATA [NAME...]

DATA holds `novels/` (text, with the chapter counts in `answers.yaml`), `ebooks/` and `llm-stories/` (a folder each).
The source's words are read here without storygraph's help. Times are processor seconds, the best of `--runs`.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from zipfile import ZipFile

import yaml
from lxml import etree

from storygraph.engine.length import UNSPACED

WORD = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")
STORYGRAPH = [sys.executable, "-c", "from storygraph.cli.main import main; main()"]
TOKENISE = """
import sys, time, spacy
nlp = spacy.blank(sys.argv[1])
text = open(sys.argv[2], encoding="utf-8").read()
nlp.max_length = len(text) + 1
started = time.process_time()
nlp(text)
print(time.process_time() - started)
"""
BLOCKS = {"p", "div", "br", "li", "td", "tab", "h1", "h2", "h3", "h4", "h5", "h6"}


def timed(*command):
    """Its output, its processor seconds and its peak memory in MB."""
    with tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=errors)
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            errors.seek(0)
            sys.exit(f"This failed: {command[3:]}\n{errors.read().decode()}")
    return output, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def text_within(element):
    for inner in element.iter("{*}*"):
        if etree.QName(inner).localname in BLOCKS:
            inner.tail = f"\n{inner.tail or ''}"
    return "".join(element.itertext()).replace("\u2060", "")


def source_of(path, encoding):
    """Its text, and the number of chapters that it says it has."""
    if path.is_dir():
        files = sorted(file for file in path.glob("*.md") if re.search(r"\d", file.stem))
        return "\n".join(file.read_text(encoding="utf-8") for file in files), len(files)
    if path.suffix == ".txt":
        answers = yaml.safe_load((path.parent / "answers.yaml").read_text(encoding="utf-8"))
        return path.read_text(encoding=encoding), answers.get(f"{path.name.split('.')[0]}.txt", {"chapters": 1})[
            "chapters"
        ]
    with ZipFile(path) as archive:
        if path.suffix == ".docx":
            return text_within(etree.fromstring(archive.read("word/document.xml"))), 1
        home = next(name for name in archive.namelist() if name.endswith(".opf"))
        package = etree.fromstring(archive.read(home))
        links = {item.get("id"): item.get("href") for item in package.iter("{*}item")}
        names = [(Path(home).parent / links[ref.get("idref")]).as_posix() for ref in package.iter("{*}itemref")]
        pages = [archive.read(name) for name in names]
    text = "\n".join(text_within(etree.fromstring(page).find("{*}body")) for page in pages)
    return text, sum(len(re.findall(rb'epub:type="chapter"', page)) for page in pages)


def words(text):
    """Italics may begin within a word."""
    return WORD.findall(text.replace("*", ""))


def accounted(source, story):
    """How many words are in no scene and no set-aside file; the share in scenes; and whether those are in order."""
    scenes = sorted((story / "manuscript").iterdir(), key=lambda path: list(map(int, path.name.split("-")[:2])))
    told = [word for path in scenes for word in words(path.read_text(encoding="utf-8"))]
    aside = [word for path in story.glob("uploads/*/*.md") for word in words(path.read_text(encoding="utf-8"))]
    given = words(source)
    remaining = iter(given)
    lost = Counter(given) - Counter(told) - Counter(aside)
    return len(given), lost.total(), len(told) / len(given), all(word in remaining for word in told)


def measure(path, runs, scratch):
    encoding = "latin-1" if ".latin1." in path.name else "utf-8"
    source, expected = source_of(path, encoding)
    (plain := scratch / "source.txt").write_text(source, encoding="utf-8")
    imports, baselines = [], []
    for run in range(runs):
        story = scratch / str(run)
        timed(*STORYGRAPH, "init", str(story))
        options = ("--reader", "rules", "--encoding", encoding, "--json")
        imports.append(timed(*STORYGRAPH, "-C", str(story), "import", str(path), *options))
        language = re.search(r'language = "(\w+)"', (story / "story.toml").read_text(encoding="utf-8"))[1]
        # spaCy's own Japanese and Korean tokenisers are separate installs.
        baselines.append(timed(sys.executable, "-c", TOKENISE, "xx" if language in ("ja", "ko") else language, plain))
    found = len(json.loads(imports[0][0])["chapters"])
    count, lost, share, in_order = accounted(source, story)
    seconds, memory = min(run[1] for run in imports), max(run[2] for run in imports)
    process, call = min(run[1] for run in baselines), min(float(run[0]) for run in baselines)
    print(
        f"{path.name:32}{count:8,}{found:5}/{expected:<4}{lost:5}{share:9.1%}{'yes' if in_order else 'NO':>6}"
        f"{seconds:8.1f}{seconds / process:10.1f}{seconds / call:8.1f}{memory:7.0f}",
        flush=True,
    )
    return found == expected and not lost and in_order


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="*", help="only the works whose names hold one of these")
    parser.add_argument("--runs", type=int, default=1)
    asked = parser.parse_args()
    works = [path for part in ("novels/*.txt", "ebooks/*", "llm-stories/*") for path in sorted(asked.data.glob(part))]
    print(f"{'':32}   words  chapters lost in scenes order seconds  ×process   ×call     MB")
    right = []
    for path in works:
        if not asked.names or any(name in path.name for name in asked.names):
            with tempfile.TemporaryDirectory() as scratch:
                right.append(measure(path.resolve(), asked.runs, Path(scratch)))
    print(f"{sum(right)} of {len(right)} have the right chapters and every word.")
    print(
        "×process is against a process that loads spacy.blank and tokenises the book; ×call, against that call alone."
    )


if __name__ == "__main__":
    main()
