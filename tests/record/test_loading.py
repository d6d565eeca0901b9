"""Files as people type them are read; malformed ones exit 2 with the file, the line and the cause."""

import unicodedata

import pytest
from stories import lay_out, put, run, scene

from storygraph.engine.record.folder import MAX_FILE_BYTES, read_files
from storygraph.engine.record.loading import load_story

SHEET = "facts/dawn.yaml"
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))

# The file, what it holds, the line at fault, and words of the cause.
MALFORMED = {
    "unclosed bracket": (SHEET, "pov: ada\nfacts: [{fact: acts, who: ada\n\n\n", 2, "not valid YAML"),
    "unclosed quote": (SHEET, 'pov: ada\nsummary: "Rain\nwhere: mill\n', 2, "not valid YAML"),
    "tab": (SHEET, "facts:\n\t- {fact: acts, who: ada}\n", 2, "tabs"),
    "pasted with its fence": (SHEET, "```yaml\npov: ada\n```\n", 1, "backticks"),
    "no-break space": (SHEET, "pov: ada\nwhere:\u00a0mill\nmode: real\n", 2, "no-break space"),
    "colon in text": (SHEET, "pov: ada\nsummary: She said: go\n", 2, "single quotes"),
    "comma in text": (SHEET, "facts:\n- {fact: acts, who: ada, quote: Well, well.}\n", 2, "holds a comma"),
    "key given twice": (SHEET, "pov: ada\nwhere: mill\npov: bram\n", 3, "given twice"),
    "two documents": (SHEET, "pov: ada\n---\nwhere: mill\n", 3, "second document"),
    "a list for a file": (SHEET, "- {fact: acts, who: ada}\n", 1, "keys and values"),
    "misspelt key": (SHEET, "pov: ada\nwhen:\n  flashbak: true\n", 3, "Did you mean 'flashback'"),
    "misspelt verb": (SHEET, "facts:\n- {fact: dyes, who: ada}\n", 2, "Did you mean 'dies'"),
    "misspelt id": (SHEET, "facts:\n- fact: acts\n  who: bramm\n", 3, "Did you mean 'bram'"),
    "a name for an id": (SHEET, "\npov: Ada Quill\n", 2, "'ada-quill'"),
    "wrong kind": (SHEET, "facts:\n- {fact: dies, who: mill}\n", 2, "of the kind place"),
    "missing field": (SHEET, "facts:\n- {fact: gets, who: ada}\n", 2, "needs `what`"),
    "another verb's field": (SHEET, "facts:\n- {fact: dies, who: ada, to: mill}\n", 2, "takes no `to`"),
    "unknown anchor": (SHEET, "when:\n  after: dusk\n", 2, "neither a scene nor an event"),
    "both directions": (SHEET, "when: {flashback: true, flashforward: true}\n", 1, "cannot be both"),
    "no such day": (SHEET, "when:\n  date: 1901-02-29\n", 2, "not a date"),
    "no such time": (SHEET, "when:\n  time: 25:00\n", 2, "not a time of day"),
    "half a day": (SHEET, "when:\n  days: 1.5\n", 2, "whole number"),
    "huge day": (SHEET, f"when:\n  day: {10**30}\n", 2, "`day`"),
    "endless day": (SHEET, f"when:\n  day: {'9' * 5000}\n", 2, "`day`"),
    "huge year": (SHEET, f"when:\n  date: 3 May {10**30}\n", 2, "not a date"),
    "infinite hours": ("bible.yaml", "routes:\n- {between: [a, b], hours: 1e999}\n", 2, "finite"),
    "one id, two kinds": (SHEET, "entities:\n- {id: ada, kind: place}\n", 2, "bible.yaml:3"),
    "an event with a scene's id": (SHEET, "entities:\n- {id: dawn, kind: event, name: x}\n", 2, "id of a scene"),
    "another kind's key": (SHEET, "entities:\n- {id: ada, due: 3}\n", 2, "for the kind thread"),
    "same_as loop": (SHEET, "entities:\n- {id: ada, same_as: bram}\n- {id: bram, same_as: ada}\n", 2, "circle"),
    "inside loop": (SHEET, "entities:\n- {id: mill, inside: weir}\n- {id: weir, inside: mill}\n", 2, "circle"),
    "alias loop": (SHEET, "pov: ada\nfacts: &all [*all]\n", 2, "names no anchor"),
    "alias bomb": (SHEET, BOMB, 18, "1,000,000 values"),
    "deep nesting": (SHEET, "\nfacts: " + "[" * 50 + "]" * 50, 2, "nested"),
    "too many facts": (SHEET, "facts:\n" + "- {fact: acts, who: ada}\n" * 9001, 1, "at most 9000"),
    "a Python tag": (SHEET, "pov: !!python/object/apply:str [ada]\n", 1, "is text"),
    "control character": (SHEET, "summary: é\npov: a\x00da\n", 2, "control character"),
    "Windows-1252": (SHEET, "pov: ada\nsummary: café\n".encode("cp1252"), 2, "UTF-8"),
    "UTF-16 prose": ("manuscript/01-01-dawn.md", "Rain.\n".encode("utf-16"), 1, "UTF-8"),
    "unquoted title": ("story.toml", "format = 1\ntitle = The Mill\n", 2, "not valid TOML"),
    "unknown setting": ("story.toml", 'format = 1\n\ntitel = "x"\n', 3, "Did you mean 'title'"),
    "later format": ("story.toml", 'title = "x"\nformat = 2\n', 2, "upgrade"),
    "setting out of range": ("story.toml", "format = 1\n[writing]\nwords = 0\n", 3, "`words`"),
    "endless setting": ("story.toml", f'title = "x"\nformat = {"9" * 5000}\n', 2, "too long"),
    "deep TOML": ("story.toml", "title = " + "[" * 5000 + "]" * 5000, 1, "nested"),
    "waiver without a rule": ("waivers.yaml", "- {rule: doubt}\n- {scene: dawn}\n", 2, "`rule` is missing"),
    "chapter planned twice": ("plan.yaml", "chapters:\n- {number: 2}\n- {number: 2}\n", 3, "planned twice"),
    "no numbers": ("manuscript/epilogue.md", "Rain.", None, "its chapter, its number and its id"),
    "one id twice": ("manuscript/02-01-dawn.md", "Rain.", None, "01-01-dawn.md has the id"),
    "one place twice": ("manuscript/1-1-dusk.md", "Rain.", None, "same numbers"),
    "huge chapter": (f"manuscript/{10**30}-01-dusk.md", "Rain.", None, "chapters run to"),
    "capitals in a name": ("manuscript/01-02-Late Dusk.md", "Rain.", None, "'late-dusk'"),
    "prose in a .txt": ("manuscript/01-02-dusk.txt", "Rain.", None, "would not be read"),
    "facts in a .yml": ("facts/dusk.yml", "", None, "would not be read"),
}


@pytest.fixture
def story(tmp_path):
    return lay_out(tmp_path, scene("dawn"))


def loaded(folder):
    return load_story(read_files(folder))


@pytest.mark.parametrize("name", MALFORMED)
def test_malformed(story, name):
    file, content, line, cause = MALFORMED[name]
    put(story, file, content)
    ran = run(story, "check", "--json")
    assert (ran.code, ran.out) == (2, "")
    assert ran.err.startswith(f"{file}:{line}: " if line else f"{file}: ")
    assert cause in ran.err


def test_an_oversized_file_is_refused(story):
    with (story / SHEET).open("wb") as stream:
        stream.truncate(MAX_FILE_BYTES + 1)
    ran = run(story, "check")
    assert ran.code == 2 and ran.err.startswith(f"{SHEET}: a story's file holds at most 16 MB")


def test_scalars_are_read_as_typed(story):
    values = ["no", "007", "1.10", "12:30", "1888-10-03", "None"]
    facts = "".join(f"- {{fact: trait, who: ada, key: k, value: {value}}}\n" for value in values)
    put(story, SHEET, f"when: {{day: 010, time: 21:30, flashback: yes}}\nwhere:\nfacts:\n{facts}-\n")
    sheet = loaded(story).scenes["dawn"].facts
    assert [told.value for told in sheet.facts] == values
    assert (sheet.when.day, sheet.when.minute, sheet.when.flashback, sheet.where) == (10, 1290, True, None)


def test_a_bom_windows_line_ends_and_editors_litter_change_nothing(story):
    before = loaded(story)
    for file, data in read_files(story).items():
        put(story, file, b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"))
    for litter in ("manuscript/.#01-01-dawn.md", "manuscript/01-01-dawn.md~", "manuscript/map.png", "facts/.DS_Store"):
        put(story, litter, b"\xff")
    assert loaded(story) == before


def test_a_file_name_matches_its_id_however_the_accent_is_encoded(story):
    put(story, unicodedata.normalize("NFD", "manuscript/01-02-café.md"), "Rain.")
    put(story, "facts/café.yaml", "pov: ada")
    assert loaded(story).scenes["café"].facts.pov == "ada"


def test_an_id_declared_twice_has_the_fields_of_both_and_the_first_told_wins(story):
    put(story, "manuscript/00-01-prologue.md", "Rain.")
    put(story, "facts/prologue.yaml", "entities: [{id: eve, kind: character, name: Eve, aliases: Evie}]")
    put(story, SHEET, "entities: [{id: eve, name: Eva, aliases: [Miss Hart], description: A carter.}]")
    eve = loaded(story).cast["eve"]
    assert (eve.name, eve.aliases, eve.description) == ("Eve", ("Evie", "Miss Hart"), "A carter.")


def test_a_cut_scenes_file_keeps_only_its_entities(story):
    put(story, "facts/cut.yaml", "where: nowhere\nentities: [{id: eve, kind: character, name: Eve}]")
    put(story, SHEET, "pov: eve")
    assert list(loaded(story).scenes) == ["dawn"]
    assert loaded(story).cast["eve"].name == "Eve"
