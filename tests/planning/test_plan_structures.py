"""The structures that a book is planned on."""

import pytest
from desk import asked
from plans import SOUND, arc, book, chapters, outline, step
from stories import put, run

from storygraph.engine.errors import BadInput
from storygraph.engine.planning.master import plan_book
from storygraph.engine.planning.structures import Measure, structure_named, structures_of

OWN = "about: Each chapter answers a letter.\nbeats:\n  - {name: The unopened one, share: 2}\n  - name: The reply\n"


@pytest.mark.no_graph
@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("Hero’s Journey", "heros-journey"),
        ("three_act", "three-acts"),
        ("Kishōtenketsu", "kishotenketsu"),
        ("기승전결", "kishotenketsu"),
        ("in medias res", "in-medias-res"),
        ("Circular", "circular"),
        ("mosaic", "mosaic"),
        ("open-ended serial", "serial"),
        ("none", "none"),
    ],
)
def test_a_structure_is_found_as_people_spell_it(tmp_path, name, key):
    assert structure_named(tmp_path, name) == structures_of(tmp_path)[key]


@pytest.mark.no_graph
@pytest.mark.parametrize("length", [1, 2, 3, 7, 12, 100])
def test_the_beats_cover_a_book_of_any_length(tmp_path, length):
    for structure in filter(lambda one: one.beats, structures_of(tmp_path).values()):
        beats = list(Measure(structure, length, None, 900).beats(1, length))
        assert [beat for *_, beat in beats] == list(structure.beats)
        assert {n for first, last, _ in beats for n in range(first, last + 1)} == set(range(1, length + 1))


def test_an_unknown_structure_exits_2_and_lists_the_choices(tmp_path, provider):
    put(book(tmp_path, more='structure = "spiral"'), "structures/letters.yaml", OWN)
    ran = run(tmp_path, "plan")
    assert (ran.code, provider.requests) == (2, [])
    assert all(text in ran.err for text in ("story.toml:6", "'spiral'", "kishotenketsu", "letters"))


def test_the_authors_own_structure_reaches_the_planner(tmp_path, provider):
    put(book(tmp_path, more='structure = "Old Letters"'), "structures/Old Letters.yml", OWN)
    step(plan_book, tmp_path, provider, outline(arc(1, 3)), chapters(1, 2, 3), SOUND)
    assert all(text in asked(provider, 0) for text in ("answers a letter", "Chapters 1 to 2, The unopened one"))


@pytest.mark.no_graph
def test_a_fault_in_a_structure_is_named_at_its_line(tmp_path):
    put(tmp_path, "structures/letters.yaml", OWN + "    shar: 3\n")
    with pytest.raises(BadInput, match=r"structures/letters\.yaml:5: unknown key 'shar'"):
        structure_named(tmp_path, "letters")
