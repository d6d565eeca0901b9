"""The rules reader on one scene of a story: as the reader, and as the audit of a model."""

from desk import CLEAN, SAVED, mid_book, reading, sheet_of, write
from stories import fact, put, run

BY_RULES = ["--reader", "rules"]


def held(story):
    return [entry["says"] for entry in run(story, "review", "--json").json["held"]]


def test_a_written_scene_gets_its_newcomer_date_and_colour(tmp_path, provider):
    story = mid_book(tmp_path)
    prose = f'3 May 1888\n\n{CLEAN}\n"Good evening," said Mrs. Oakes. Ada narrowed her green eyes.\n'
    assert write(story, provider, prose, arguments=BY_RULES).code == 0
    sheet = sheet_of(story)
    assert [entry["name"] for entry in sheet["entities"]] == ["Mrs. Oakes"]
    assert sheet["when"] == {"date": "3 May 1888"}
    assert {("acts", "mrs-oakes"), ("trait", "ada")} <= {(told["fact"], told["who"]) for told in sheet["facts"]}
    put(story, SAVED, prose + '\n"Good night," said Mrs. Oakes.\n')
    assert run(story, "sync", *BY_RULES).code == 0
    assert sheet_of(story)["entities"] == sheet["entities"]


def test_a_death_that_the_book_bore_out_outlasts_an_edit(tmp_path):
    story, book = tmp_path / "story", tmp_path / "book.md"
    chapters = ['"Hello," said Wilf.', '"Wilf is dead," said Ada.', '"Wilf died on Friday," said Ada.']
    book.write_text("".join(f"# Chapter {at}\n\n{text}\n\n" for at, text in enumerate(chapters, 1)))
    run(tmp_path, "init", str(story))
    assert run(story, "import", str(book), *BY_RULES, "--yes").code == 0
    (scene,) = story.glob("manuscript/02-*")
    scene.write_text(scene.read_text() + "\nIt rained.\n")
    assert run(story, "sync", *BY_RULES).code == 0
    assert [entry["name"] for entry in run(story, "cast", "--json").json if entry["dies_in"]] == ["Wilf"]


LAMP = [{"id": "lamp", "kind": "object", "name": "the lamp"}]
SLIPS = CLEAN + "\nBram dropped the lamp. Ada narrowed her green eyes.\n"


def with_lamp(tmp_path):
    story = mid_book(tmp_path)
    put(story, "facts/cut.yaml", {"entities": LAMP})
    return story


def test_an_object_and_a_colour_that_the_model_passed_over_are_held(tmp_path, provider):
    story = with_lamp(tmp_path)
    assert write(story, provider, SLIPS, reading()).code == 0
    assert held(story) == ["Bram loses the lamp", "Ada Quill, eye colour: green"]


def test_what_the_model_told_in_its_own_way_is_not_held(tmp_path, provider):
    story = with_lamp(tmp_path)
    broken = {"fact": "destroyed", "what": "lamp", "quote": "Bram dropped the lamp."}
    eyes = fact("trait ada", key="Eye color", value="sea green", quote="her green eyes")
    assert write(story, provider, SLIPS, reading(broken, eyes)).code == 0
    assert held(story) == []


def test_an_alias_is_declared_where_it_is_first_used_and_so_is_rewound(tmp_path):
    story, book = tmp_path / "story", tmp_path / "book.md"
    chapters = ['"Hello," said Margaret Thorne.', "Margaret sat. Maggie smiled.", "Miss Thorne nodded."]
    book.write_text("".join(f"# Chapter {at}\n\n{text}\n\n" for at, text in enumerate(chapters, 1)))
    run(tmp_path, "init", str(story))
    run(story, "import", str(book), *BY_RULES)

    def aliases():
        return [sorted(entry["aliases"]) for entry in run(story, "cast", "--json").json]

    assert aliases() == [["Maggie", "Margaret", "Miss Thorne"]]
    assert run(story, "rename", "Thorne", "Ash", "--family").code == 0
    assert aliases() == [["Maggie", "Margaret", "Miss Ash"]]
    assert run(story, "rewind", "2.1").code == 0
    assert aliases() == [["Maggie", "Margaret"]]


def test_sync_heeds_the_colour_that_a_later_scene_gives(tmp_path):
    story, book = tmp_path / "story", tmp_path / "book.md"
    book.write_text('# Chapter 1\n\n"Hello," said Ada.\n\n# Chapter 2\n\nAda\'s eyes were green.\n')
    run(tmp_path, "init", str(story))
    run(story, "import", str(book), *BY_RULES)
    (scene,) = story.glob("manuscript/01-*")
    for colour, findings in (("hazel", 0), ("blue", 1)):
        scene.write_text(f'"Hello," said Ada. Ada\'s eyes were {colour}.\n')
        run(story, "sync", *BY_RULES)
        assert len(run(story, "check", "--json").json["findings"]) == findings
