import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from storygraph.engine.errors import BadInput
from storygraph.engine.events import finish
from storygraph.engine.reading.rules import trained
from storygraph.engine.reading.rules.book import read_book
from storygraph.engine.reading.rules.reader import read_objects
from storygraph.engine.record.quotes import Page
from storygraph.schema.entities import Entity
from storygraph.schema.facts import Bible, Fact

pytestmark = pytest.mark.no_graph

KNOWN = [
    Entity(id="pete", kind="character", name="Pete"),
    Entity(id="mara", kind="character", name="Mara Quinn"),
    Entity(id="hale", kind="character", name="Mr. Hale"),
    Entity(id="skerry", kind="place", name="Skerry"),
    Entity(id="sword", kind="object", name="the sword"),
]


@pytest.fixture(autouse=True)
def no_pipeline(monkeypatch):
    monkeypatch.setenv(trained.SETTING, "off")


def read(*proses, known=KNOWN, **more):
    sheets = list(finish(read_book({f"s{at}": prose for at, prose in enumerate(proses)}, known, **more)).values())
    assert all(
        Page(prose).find(fact.quote) for prose, sheet in zip(proses, sheets, strict=True) for fact in sheet.facts
    )
    return sheets


def entries(*proses, kind="character", known=()):
    declared = [entry for sheet in read(*proses, known=known) for entry in sheet.entities]
    return sorted(sorted([entry.name, *entry.aliases]) for entry in declared if entry.kind == kind)


def told(verb, sheets):
    return [
        (at, fact.who, fact.value or fact.mode) for at, s in enumerate(sheets) for fact in s.facts if fact.fact == verb
    ]


def test_names_are_joined_and_a_family_is_kept_apart():
    assert entries(
        '"Come here, Maggie," said Mrs. Thorne.\n\n"Why?" asked Margaret.\n\n"Obey her," said Mr. Thorne.',
        'They called on Miss Margaret Thorne at noon. Tom Reed bowed.\n\n"Good day," said Reed. Then Tom sat down.',
    ) == [["Maggie", "Margaret", "Miss Margaret Thorne"], ["Mr. Thorne"], ["Mrs. Thorne"], ["Reed", "Tom", "Tom Reed"]]


def test_a_mother_is_not_her_daughter():
    prose = '"Hello," said Sophie Chen.\n\n"Come in," said Mrs. Chen.'
    assert entries(prose) == [["Mrs. Chen"], ["Sophie Chen"]]


def test_a_newcomer_is_declared_where_first_met_and_the_known_are_reused():
    first, second = read('"Hush," said Mara.', '"No," said Ilse. Quinn nodded.', taken={"ilse"})
    assert (first.entities, [entry.id for entry in second.entities]) == ((), ["ilse-2"])
    assert told("acts", [first, second]) == [(0, "mara", None), (1, "ilse-2", None), (1, "mara", None)]


def test_capitals_alone_make_nobody():
    assert entries("Silence fell. On Monday the English came. Rain fell in March. God knew why.") == []


def test_places():
    prose = "They lived in Oakby, on Mill Lane. Nobody in Oakby knew."
    assert entries(prose, kind="place") == [["Mill Lane"], ["Oakby"]]
    assert read("Mara arrived at Skerry.")[0].where == "skerry"
    assert read("Mara had never stood in Skerry.")[0].where is None


@pytest.mark.parametrize(
    "prose",
    [
        '"Never," sneered Pete.',
        '"Never," wheedled little Pete.',
        "Pete stared at the sea.",
        '"Sit down, Pete."\n\nI sat.\n\n"Now listen, Pete."',
    ],
)
def test_on_stage(prose):
    assert told("acts", read(prose)) == [(0, "pete", None)]


def test_only_a_sure_deed_accuses_the_dead():
    sheets = read("Pete died.", "Pete stared at the ceiling.", '"Sit down," said Pete.')
    assert told("acts", sheets) == [(2, "pete", None)]


@pytest.mark.parametrize(
    "proses",
    [
        ["After Pete's funeral they went home."],
        ["Nobody spoke of the murder of Pete."],
        ["Pete sank to the floor. He was dead."],
        ["Pete's body lay on the rocks.", "It rained."],
        ['"Pete is dead," said Mara.', '"Pete died on Friday," said Mr. Hale.'],
    ],
)
def test_a_death_that_is_not_shown(proses):
    assert told("dies", read(*proses)) == [(0, "pete", None)]


@pytest.mark.parametrize(
    "proses",
    [
        ["Pete's death would ruin them."],
        ["On Pete's death, the farm would go to her."],
        ["She feared Pete's death."],
        ["They faked Pete's funeral."],
        ["She dreamed of Pete's funeral."],
        ["Pete's death grip loosened."],
        ["Pete's body ached.", "It rained."],
        ["Pete's body lay warm against hers.", "It rained."],
        ["Pete knelt by the stranger, who had collapsed. He was dead."],
        ["Pete fell into bed. He was dead tired."],
        ["They wept at Pete's grave.", "Pete walked in."],
    ],
)
def test_no_death(proses):
    assert told("dies", read(*proses)) == []


def test_hearsay_is_a_claim_with_its_speaker():
    sheets = read('"Pete is dead," said Mara.', '"Pete is dead," said Mara.', "Pete walked in.")
    assert told("dies", sheets) == [(0, "pete", "claimed"), (1, "pete", "claimed")]
    assert [fact.by for fact in sheets[0].facts if fact.mode] == ["mara"]


@pytest.mark.parametrize(
    ("prose", "expected"),
    [
        ("Mara's eyes were a pale blue.", [("mara", "blue")]),
        ("The wind caught Mara's long red hair.", [("mara", "red")]),
        ("Mara had dark hair and green eyes.", [("mara", "dark"), ("mara", "green")]),
        ("Pete was a tall man with grey eyes.", [("pete", "grey")]),
        ("Mara sat down. Her brown eyes closed.", [("mara", "brown")]),
        ("Mara narrowed her green eyes.", [("mara", "green")]),
        ("Mara met her green eyes.", []),
        ("Mara sat by the girl. Her brown eyes closed.", []),
        ("Mara's eyes were red.", []),
        ("Mara's eyes were green with envy.", []),
        ("Mara's eyes were not blue.", []),
        ("Mara wished that she had blue eyes.", []),
        ("Mara's sister had blue eyes.", []),
        ('"Mara\'s eyes are blue," he said.', []),
    ],
)
def test_colours(prose, expected):
    assert [(who, value) for _, who, value in told("trait", read(prose))] == expected


def test_a_colour_is_recorded_only_if_it_agrees_or_surely_differs():
    bible = Bible(facts=(Fact(fact="trait", who="mara", key="Eye color", value="green"),))
    sheets = read("Mara's eyes were hazel.", "Mara's eyes were blue.", earlier=[bible])
    assert told("trait", sheets) == [(1, "mara", "blue")]
    assert [fact.change for fact in read("Pete had black hair.", "Pete had white hair.")[1].facts if fact.key] == [True]


@pytest.mark.parametrize(
    ("prose", "date"),
    [
        ("*Skerry, March 3rd, 1888*\n\nIt rained.", "3 March 1888"),
        ("_5 May._--It rained.", "5 May"),
        ("On the twenty-first of June, 1901, it rained.", "21 June 1901"),
        ("On the morning of 4 June 1901 it rained.", "4 June 1901"),
        ("It was October 1805.", "October 1805"),
        ("1999-12-31\n\nIt rained.", "1999-12-31"),
        ("In 1850 her father had built the mill.", None),
        ("May laughed.", None),
        ('"On 3 May 1888," he said.', None),
        ("31 February 1888\n\nIt rained.", None),
    ],
)
def test_dates(prose, date):
    when = read(prose)[0].when
    assert (when and when.date) == date


def test_a_date_that_goes_back_is_a_flashback_until_one_catches_up():
    sheets = read("3 May 1950\n\nRain.", "3 May 1920\n\nSun.", "More sun.", "4 May 1950\n\nRain.", "More rain.")
    assert [sheet.when and sheet.when.as_written() for sheet in sheets[1:]] == [
        {"date": "3 May 1920", "flashback": True},
        {"continues": True},
        {"date": "4 May 1950"},
        None,
    ]


@pytest.mark.parametrize(
    ("prose", "expected"),
    [
        ("Mara dropped the sword.", [("loses", "mara")]),
        ("Mara handed the sword to Pete.", [("gets", "pete")]),
        ("Mara gave Pete the sword.", [("gets", "pete")]),
        ("The sword shattered.", [("destroyed", None)]),
        ("Mara nearly dropped the sword.", []),
        ("Mara dropped the sword into her bag.", []),
        ("If Mara dropped the sword, she was lost.", []),
        ('"Mara dropped the sword," he said.', []),
    ],
)
def test_objects(prose, expected):
    assert [(fact.fact, fact.who) for fact in read_objects(prose, KNOWN)] == expected


@pytest.mark.parametrize(
    ("language", "name", "named", "not_named"),
    [
        ("es", "Inés", "¿Viste a Inés?", "Fue inesperado."),
        ("fr", "Anne", "Le livre d’Anne.", "Une année."),
        ("de", "Gregor Samsa", "Gregors Zimmer.", "Am Samstag."),
        ("it", "Elena", "La casa dell'Elena.", "Un elenco."),
        ("pt", "João", "Falou com o João.", "Falou com Joana."),
        ("ru", "Анна Петрова", "Он писал Анне Петровой.", "Это ванна."),
        ("ru", "Андрей", "Она ждала Андрея.", "Она ждала Андрона."),
        ("ja", "アン", "彼はアンを見た。", "アンテナだ。"),
        ("zh", "阿Q", "那时阿Ｑ走了。", "他走了。"),
        ("ko", "김 첨지", "김첨지에게는 좋은 날이었다.", "김치가 있다."),
        ("ko", "김첨지", "김 첨지는 웃었다.", "김치가 있다."),
        ("ar", "مريم", "جاء علي ومريم.", "هذا كريم."),
        ("hi", "राम", "राम ने कहा।", "आराम करो।"),
    ],
)
def test_known_names_in_other_languages(language, name, named, not_named):
    known = [Entity(id="one", kind="character", name=name)]
    assert [len(sheet.facts) for sheet in read(named, not_named, known=known, language=language)] == [1, 0]


@pytest.mark.parametrize(
    ("language", "name", "present", "absent"),
    [
        ("es", "Inés", "—Hola —dijo Inés.", "—Inés vino ayer."),
        ("fr", "Anne", "Il pleuvait. Anne entra.", "Anne était morte en mai."),
        ("de", "Gregor", "»Ja,« sagte Gregor.", "»Nein. Gregor schläft,« sagte sie."),
        ("ru", "Анна", "Анна вошла.", "Он писал Анне."),
        ("ja", "太郎", "その時、太郎は笑った。", "「太郎は来ない」と言った。"),
        ("zh", "阿Q", "天黑了。阿Q走了。", "阿Q的帽子在那里。"),
        ("ko", "민수", "그때 민수가 웃었다.", "민수를 기다렸다."),
        ("ar", "مريم", "قالت مريم شيئا.", "هذا بيت مريم."),
        ("hi", "राम", "तब राम ने कहा।", "राम का घर दूर है।"),
    ],
)
def test_on_stage_in_other_languages(language, name, present, absent):
    known = [Entity(id="one", kind="character", name=name)]
    sheets = read(present, absent, known=known, language=language)
    assert [fact.fact for sheet in sheets for fact in sheet.facts] == ["acts", "mentioned"]
    dead = Bible(facts=(Fact(fact="dies", who="one"),))
    assert told("acts", read(present, known=known, language=language, earlier=[dead])) == []


def test_a_role_is_somebody():
    prose = '"Tea?" said the Miller.\n\n"Do," said the Miller.\n\n"Well?" asked the Miller.'
    assert entries(prose) == [["the Miller"]]
    assert told("acts", read(prose, known=[])) == [(0, "miller", None)]


def test_a_pipeline_gives_a_second_opinion(tmp_path, monkeypatch):
    import spacy

    pipeline = spacy.blank("en")
    pipeline.add_pipe("entity_ruler").add_patterns([{"label": "GPE", "pattern": "Oakby"}])
    pipeline.to_disk(tmp_path)
    prose = "They loved Oakby, and talked of Oakby."
    assert entries(prose, kind="place") == []
    monkeypatch.setenv(trained.SETTING, str(tmp_path))
    assert entries(prose, kind="place") == [["Oakby"]]
    monkeypatch.setenv(trained.SETTING, str(tmp_path / "none"))
    with pytest.raises(BadInput, match=trained.SETTING):
        entries(prose)


WORDS = (
    "Pete Mara Ilse Mr. Mrs. Lord Thorne van St. said died 's death of the her he was had blue eyes hair and in May 3"
)
PIECES = [*(f" {word}" for word in WORDS.split()), "'s", "\n\n", *'"“”*.,—-']


@settings(deadline=None, derandomize=True)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), max_size=3))
def test_any_prose_gives_quoted_facts_about_declared_ids(proses):
    sheets = read(*proses)
    ids = {entry.id for entry in (*KNOWN, *(entry for sheet in sheets for entry in sheet.entities))}
    assert all(named in ids for sheet in sheets for fact in sheet.facts for _, named, _ in fact.references())


@pytest.mark.parametrize(
    ("prose", "colours"),
    [
        ("Mara's eyes were as grey as slate.", ["grey"]),
        ("Mara's eyes, grey and steady, never left him.", ["grey"]),
        ("Mara's blue eyes did not leave the door.", ["blue"]),
        ("Mara's black hair shone like a crow's wing.", ["black"]),
        ("Mara's hair was black and her eyes were grey.", ["black", "grey"]),
        ("Mara was tall, with black hair and grey eyes.", ["black", "grey"]),
        ("Mara tucked a strand of her black hair behind her ear.", ["black"]),
        ("Mara fixed her grey eyes on the door.", ["grey"]),
        ("Mara looked at him with her grey eyes.", ["grey"]),
        ("Mara's eyes were as black as thunder.", []),
        ("Mara's eyes were blue, if you believed the song.", []),
        ("Mara did not have blue eyes.", []),
        ("Mara was in love with green eyes.", []),
        ("Mara shut her eyes, blue and red lights flashing past.", []),
    ],
)
def test_a_colour_in_the_words_that_writers_use(prose, colours):
    assert told("trait", read(prose)) == [(0, "mara", colour) for colour in colours]


@pytest.mark.parametrize(
    ("prose", "dies"),
    [
        ("That night, Pete died in his sleep.", True),
        ("Three days later Pete died.", True),
        ("By morning Pete was dead.", True),
        ("On Tuesday Pete died of the fever.", True),
        ("Pete was shot and killed.", True),
        ("Pete took his own life.", True),
        ("Pete died just before dawn.", True),
        ("Pete drowned in the millpond.", True),
        ("In his sleep, Pete died.", False),
        ("She feared that by morning Pete was dead.", False),
        ("Pete would be dead by morning.", False),
        ("Pete was dead, she was certain of it.", False),
        ("Pete was dead and he knew it.", False),
    ],
)
def test_a_death_in_the_words_that_writers_use(prose, dies):
    assert told("dies", read(f"Pete nodded.\n\n{prose}")) == [(0, "pete", None)] * dies


def test_a_word_that_only_stands_near_a_name_or_a_verb_is_nobody():
    prose = (
        '"Sit," said Ada. ' * 6 + "Having reached the Upper Mill’s Ponds Ada sat. " + "Having looked, she left. " * 4
    )
    prose += "He made war with England. England felt it, and England knew why."
    assert entries(prose) == [["Ada"]]
    assert ["England"] in entries(prose, kind="place")


def test_a_short_story_has_those_who_only_act():
    assert entries("Dr. Sato waved. Kit ran up the street. Kit grabbed the box.") == [["Dr. Sato"], ["Kit"]]


@pytest.mark.parametrize(
    "prose", ["Margaret Thorne sat down. They called on Maggie at noon.", '"Go," said Mrs. Thorne. Ada Thorne nodded.']
)
def test_someone_may_also_go_by_a_bare_title(prose):
    names = {"margaret": "Margaret Thorne", "ada": "Ada Thorne"}
    known = [Entity(id=key, kind="character", name=name, aliases=("Captain",)) for key, name in names.items()]
    (sheet,) = read(prose, known=known)
    assert {fact.who for fact in sheet.facts} & names.keys()
