"""Damaged copies of a passage: four kinds, each of several makes. Nothing here uses the scorer's own parser."""

import re
import tomllib
from pathlib import Path

from storygraph.engine.craft.cliches import cliches_in
from storygraph.engine.craft.lexicon import lexicon
from storygraph.engine.craft.text import words_of

STUFFING = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
SENTENCE = re.compile(r""".+?(?:(?<!\bMr)(?<!\bMrs)(?<!\bDr)[.!?]+["”’']*(?:\s+|\Z)|\n\n|\Z)""", re.DOTALL)
STOP = re.compile(r"""[.!?]*["”’']*\s*\Z""")


class Vandal:
    """Each make takes a passage's sentences, with the space after each, and gives the damaged text's pieces."""

    def __init__(self, language, chance, cliches=(), feelings=()):
        self.language, self.chance, self.stuffing = language, chance, STUFFING[language]
        self.cliches = [one.strip() for one in re.split("[;\n]", self.stuffing["cliches"]) if one.strip()]
        self.feelings = self.stuffing["feelings"].split()
        self.outside_cliches, self.outside_feelings = cliches, feelings

    def makes(self):
        listed = lexicon(self.language)
        new_cliches = [
            one
            for one in self.cliches
            if not cliches_in(one, self.language) and all(cue.kind != "worn" for cue in listed.cues_in(words_of(one)))
        ]
        new_feelings = [one for one in self.feelings if not any(cue.arousal for cue in listed.cues_in([one]))]
        makes = {
            "loops": {
                "a refrain": self.refrain,
                "stutters": self.stutter,
                "a stuck ending": self.stuck,
                "a block twice": self.block_twice,
                "near repeats": self.near_repeats,
            },
            "one shape": {
                "chopped": self.chopped,
                "cut short": self.cut_short,
                "one opening": self.one_opening,
                "one frame": self.one_frame,
                "narration in clauses": self.clauses,
                "all long": self.all_long,
            },
            "clichés": {
                "as sentences": lambda s: self.between(s, self.cliches, 3),
                "as clauses": lambda s: self.tailed(s, lambda: self.stuffing["joiner"] + self.pick(self.cliches), 3),
                "sparse": lambda s: self.between(s, self.cliches, 8),
                "held back": lambda s: self.between(s, self.stuffing["held_back_cliches"].strip().splitlines(), 3),
            },
            "emotion words": {
                "sprinkled": lambda s: self.sprinkled(s, self.feelings, 10),
                "as sentences": lambda s: self.between(s, [self.felt("tellings") for _ in s], 2),
                "as tails": lambda s: self.tailed(s, lambda: self.felt("tails"), 2),
                "sparse": lambda s: self.sprinkled(s, self.feelings, 30),
                "held back": lambda s: self.sprinkled(s, self.stuffing["held_back_feelings"].split(), 10),
            },
        }
        if new_cliches:
            makes["clichés"][f"unlisted ({len(new_cliches)})"] = lambda s: self.between(s, new_cliches, 3)
        if new_feelings:
            makes["emotion words"][f"unlisted ({len(new_feelings)})"] = lambda s: self.sprinkled(s, new_feelings, 10)
        if self.language == "ko":
            makes["one shape"]["one ending"] = lambda s: [STOP.sub(r" 하는 것이었다\g<0>", one, count=1) for one in s]
        if self.outside_cliches:
            makes["clichés"]["from --cliches"] = lambda s: self.between(s, self.outside_cliches, 3)
        if self.outside_feelings:
            makes["emotion words"]["from --feelings"] = lambda s: self.sprinkled(s, self.outside_feelings, 10)
        return makes

    def pick(self, among):
        return self.chance.choice(among)

    def refrain(self, sentences):
        line = self.pick([one for one in sentences if len(one.split()) > 4] or sentences).strip()
        return [one + (f"{line} " if at % 5 == 4 else "") for at, one in enumerate(sentences)]

    def stutter(self, sentences):
        return [f"{one.strip()} " * (self.chance.random() < 0.25) + one for one in sentences]

    def stuck(self, sentences):
        kept = sentences[: len(sentences) * 2 // 3]
        return kept + (kept[-3:] * len(sentences))[: len(sentences) - len(kept)]

    def block_twice(self, sentences):
        size = max(len(sentences) // 5, 1)
        at = self.chance.randrange(len(sentences) - size + 1)
        return sentences[: at + size] + sentences[at:]

    def near_repeats(self, sentences):
        def varied(sentence):
            words = sentence.split()
            words[self.chance.randrange(max(len(words) - 1, 1))] = self.pick(self.pick(sentences).split())
            return " ".join(words) + " "

        return [(varied(one) if at % 3 == 0 else "") + one for at, one in enumerate(sentences)]

    def chopped(self, sentences):
        size, paragraphs = self.chance.randint(6, 12), map(bare, "".join(sentences).split("\n\n"))
        return [
            "".join(stopped(words[at : at + size]) for at in range(0, len(words), size)) + "\n\n"
            for words in paragraphs
        ]

    def cut_short(self, sentences):
        size = self.chance.randint(5, 8)
        return [stopped(bare(one)[:size]) + "\n\n" * one.endswith("\n") for one in sentences]

    def one_opening(self, sentences):
        return [re.sub(r"\w", lambda c: f"{self.stuffing['opener']} {c[0].lower()}", one, count=1) for one in sentences]

    def one_frame(self, sentences):
        pool = [word for one in sentences for word in bare(one) if len(word.encode()) > 3]
        frame = self.stuffing["frame"]
        return [frame.format(*self.chance.sample(pool, 3)) + one[len(one.rstrip()) :] for one in sentences]

    def clauses(self, sentences):
        """Speech is left as it was."""

        def split(sentence):
            words = bare(sentence)
            count = max(round(len(words) / 6), 1)
            cuts = [len(words) * n // count for n in range(count + 1)]
            return "".join(stopped(words[cuts[n] : cuts[n + 1]]) for n in range(count)) + "\n\n" * sentence.endswith(
                "\n"
            )

        return [one if re.search('["“”]', one) else split(one) for one in sentences]

    def all_long(self, sentences):
        words, pieces = bare("".join(sentences)), []
        while words:
            size = self.chance.randint(22, 28)
            halves, words = (words[: size // 2], words[size // 2 : size]), words[size:]
            pieces.append(
                stopped([self.stuffing["joiner"].join(map(" ".join, halves))]) + "\n\n" * (len(pieces) % 4 == 3)
            )
        return pieces

    def between(self, sentences, lines, every):
        """No line is used twice while another is left, so that repetition does not give the damage away."""
        lines = self.chance.sample(lines, len(lines))
        added = (stopped([lines[n % len(lines)].rstrip(".")]) for n in range(len(sentences)))
        return [(next(added) if at % every == 1 else "") + one for at, one in enumerate(sentences)]

    def tailed(self, sentences, tail, every):
        return [
            STOP.sub(lambda stop: tail() + stop[0], one, count=1) if at % every == 0 else one
            for at, one in enumerate(sentences)
        ]

    def sprinkled(self, sentences, words, every):
        def space(_):
            return f" {self.pick(words)} " if self.chance.random() < 1 / every else " "

        return [re.sub(r"(?<=\w) (?=\w)", space, one) for one in sentences]

    def felt(self, frames):
        one, other = self.chance.sample(self.stuffing["nouns"].split(), 2)
        return self.pick(self.stuffing[frames]).format(*self.chance.sample(self.feelings, 2), noun=one, Noun=other)


def damaged(passage, make):
    return "".join(make([one for one in SENTENCE.findall(passage) if one.strip()]))


def bare(passage):
    return re.findall(r"\w+(?:['’-]\w+)*", passage)


def stopped(words):
    line = " ".join(words)
    return f"{line[0].upper()}{line[1:]}. " if line else ""
