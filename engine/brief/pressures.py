"""Literary memory as what presses on one scene. A note is free prose, so any that might tell a secret stays out."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, zip_longest

from storygraph.engine.brief.budget import Line
from storygraph.engine.brief.memory import FADING, FORGOTTEN, Memory, Note, Owed, memory_of
from storygraph.engine.brief.people import sentence
from storygraph.engine.brief.secrecy import Secrecy
from storygraph.engine.brief.world import World

_MOST_OWED, _MOST_MOTIFS = 5, 3
_LATELY = 8  # scenes, after which a feeling, a refusal or a turn no longer presses
_KINDS = {"object": "Planted", "question": "Unanswered", "debt": "Emotional debt", "promise": "Promised"}
# Each row is one line of the brief, the weightiest first.
_INWARD = (
    {"emotion": "Feels", "want": "Wants"},
    {"contradiction": "Pulled two ways", "refusal": "Refused"},
    {"turn": "Turning point", "arc": "Could go this way"},
)
_READER = (
    {"expects": "Expects", "wonders": "Wonders"},
    {"understands": "Needs no telling again"},
    {"surprise": "Would be surprised, and believe it, if the goal allows"},
)


@dataclass(frozen=True)
class Pressures:
    lines: list[Line]  # each source gives its weightiest before any gives its second
    moved: list[str]  # those whose inner life the lines bring up to date


def pressures(world: World, secrecy: Secrecy, present: list[str], named: list[str]) -> Pressures:
    pressing = _Pressing(world, secrecy, memory_of(world, present), {*present, *named})
    living = [who for who in present if who not in world.gone]  # the point of view first
    within = {who: list(pressing.within(who)) for who in living}
    sources: list[Iterable[str]] = [
        *(within[who] for who in living[:1]),
        islice(pressing.owed(), _MOST_OWED),
        pressing.reader(),
        *(within[who] for who in living[1:]),
        islice(pressing.motifs(), _MOST_MOTIFS),
    ]
    turns = zip_longest(*sources)
    lines = [Line("pressures", text, order=order) for turn in turns for order, text in enumerate(turn) if text]
    return Pressures(lines, [who for who in living if within[who]])


class _Pressing:
    def __init__(self, world: World, secrecy: Secrecy, memory: Memory, here: set[str]) -> None:
        self._world, self._secrecy, self._memory, self._here = world, secrecy, memory, here

    def within(self, who: str) -> Iterator[str]:
        if not (mind := self._memory.people.get(who)):
            return
        lately = {scene["key"] for scene in self._world.told[-_LATELY:] if scene["tense"] != "flashback"}
        lasting = ("want", "contradiction", "arc")
        notes = {sort: note for sort, note in mind.now.items() if sort in lasting or note.scene in lately}
        if self._world.now["tense"] != "flashback":
            # What they wanted as a child is not what they want now.
            notes = {s: n for s, n in notes.items() if self._world.happened[n.scene]["tense"] != "flashback"}
        yield from (f"{mind.name}. {line}" for labels in _INWARD if (line := self._line(labels, notes)))

    def reader(self) -> Iterator[str]:
        """Only as the very last scene left them, since any scene may answer what an earlier one asked."""
        notes = dict(self._memory.scenes.get(self._world.told[-1]["key"], {})) if self._world.told else {}
        # The model that guessed at a twist had been shown the secrets.
        if "surprise" in notes and self._secrecy.shares_a_name(notes["surprise"].text):
            del notes["surprise"]
        for labels in (_READER[0], {"enables": "Has just seen this become possible"}, *_READER[1:]):
            if line := self._line(labels, notes, cited=False):
                yield f"The reader. {line}"

    def owed(self) -> Iterator[str]:
        """What concerns those here comes first, and of that, what is slipping from the reader's mind."""

        def claim(owed: Owed) -> tuple[bool, bool, float]:
            return self._is_here(owed.about, owed.text), FORGOTTEN <= owed.salience < FADING, owed.salience

        # Matching names in every note of a long book would be slow, and the long forgotten have no claim by name.
        near = (owed for owed in self._memory.owed if owed.salience >= FORGOTTEN or owed.about in self._here)
        for owed in sorted(near, key=claim, reverse=True):
            first, latest = owed.notes[0], owed.notes[-1]
            if self._is_safe(first):
                is_news = latest is not first and latest.text not in ("", first.text) and self._is_safe(latest)
                since = f" Then, in {latest.place}: {sentence(latest.text)}" if is_news else ""
                yield f"{_KINDS[owed.kind]} in {first.place}: {sentence(first.text)}{since} {_urging(owed)}".strip()

    def motifs(self) -> Iterator[str]:
        for key, motif in sorted(
            self._memory.motifs.items(), key=lambda pair: (pair[0] not in self._here, pair[1].idle)
        ):
            meaning = motif.meanings[-1] if motif.meanings else None
            if not self._world.is_established(key) or not self._secrecy.allows(motif.name):
                continue
            if motif.worn and key not in self._here:
                yield f"Motif, {motif.name}: much used of late. Let it rest."
            elif meaning and self._is_safe(meaning):
                meant = f"{motif.name}, as of {meaning.place}: {sentence(meaning.text)}"
                yield f"Motif, {meant} If it returns, let it mean something more."

    def _is_here(self, about: str | None, text: str) -> bool:
        return about in self._here or not self._here.isdisjoint(self._world.named_in(text))

    def _is_safe(self, note: Note) -> bool:
        secrecy = self._secrecy
        return note.scene in self._world.happened and not secrecy.touches(note.scene) and not secrecy.hints(note.text)

    def _line(self, labels: dict[str, str], notes: dict[str, Note], cited: bool = True) -> str:
        chosen = [note for sort in labels if (note := notes.get(sort)) and self._is_safe(note)]
        return " ".join(f"{labels[n.sort]}{f' ({n.place})' * cited}: {sentence(n.text)}" for n in chosen)


def _urging(owed: Owed) -> str:
    if owed.salience < FORGOTTEN:
        return "The reader has forgotten it: plant it again before it pays off."
    if owed.salience < FADING:
        return f"It is fading, untouched for {owed.idle} scenes: a light touch would keep it alive."
    return ""
