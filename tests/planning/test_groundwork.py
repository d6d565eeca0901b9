"""Poetics, plots and the seed."""

import json

import pytest
from desk import asked
from groundwork_replies import PLOTS, POETICS, edit, growth, new_story, seed_replies, step, text
from stories import put

from storygraph.engine.errors import AnswerAwaited, BadInput, ModelFailed
from storygraph.engine.events import Notice
from storygraph.engine.models.calls import Models
from storygraph.engine.planning.groundwork import GROUNDWORK, seed_text
from storygraph.engine.planning.plots import brainstorm_plots, chosen_plot
from storygraph.engine.planning.seed import grow_seed
from storygraph.engine.record.changes import undo
from storygraph.engine.record.loading import load_settings

pytestmark = pytest.mark.no_graph


@pytest.fixture
def story(tmp_path):
    return new_story(tmp_path)


@pytest.fixture
def plotted(story, provider):
    provider.replies.append(PLOTS)
    step(story, "plots")
    return story


def test_poetics_replace_the_starter_once_and_are_credited_before_the_scenes(story, provider):
    put(story, "ATTRIBUTION.md", "# Attribution\n\n## Scenes\n\n- 1.1 `one`: by hand.\n")
    provider.replies.append(POETICS)
    assert step(story, "poetics")[0] == ["POETICS.md"]
    assert "## Register\n\n- Short, plain sentences." in text(story, "POETICS.md")
    assert "A ticket was never punched." in asked(provider, 0)
    assert "`POETICS.md`: drafted by openai:scripted.\n\n## Scenes" in text(story, "ATTRIBUTION.md")
    written, notices = step(story, "poetics", "colder")
    assert (written, len(provider.requests)) == ([], 1)
    assert "--again" in notices


def test_a_manner_must_be_analysed(tmp_path, provider):
    provider.replies += [POETICS, POETICS | {"manner": ["The end is told early."]}]
    step(new_story(tmp_path, 'manner = "Muriel Spark"'), "poetics")
    assert "## The manner of Muriel Spark\n\n- The end is told early." in text(tmp_path, "POETICS.md")


def test_the_authors_poetics_are_never_overwritten(story, provider):
    put(story, "POETICS.md", "First person only.\n")
    assert step(story, "poetics")[0] == []
    provider.replies += [POETICS, POETICS | {"register": ["Long sentences."]}]
    for _ in range(2):
        assert step(story, "poetics", again=True)[0] == ["POETICS.proposed.md"]
    assert "Long sentences." in text(story, "POETICS.proposed.md")
    assert text(story, "POETICS.md") == "First person only.\n"
    assert text(story, "ATTRIBUTION.md").count("`POETICS.md`: written by the author") == 1


def test_again_asks_anew_even_after_an_undo(story, provider):
    provider.replies += [POETICS | {"register": [f"Take {n}."]} for n in (1, 2, 3)]
    step(story, "poetics")
    step(story, "poetics", again=True)
    assert "Take 2." in text(story, "POETICS.md")
    undo(story)
    assert "Take 1." in text(story, "POETICS.md")
    step(story, "poetics", again=True)
    assert "Take 3." in text(story, "POETICS.md")


@pytest.mark.parametrize(("make", "file"), [(brainstorm_plots, "PLOTS.md"), (grow_seed, "SEED.md")])
def test_an_edit_made_while_the_model_works_is_pointed_to_and_can_be_brought_back(plotted, provider, make, file):
    provider.replies += [PLOTS] if file == "PLOTS.md" else seed_replies()
    work = make(Models(plotted, load_settings(plotted)), again=True)
    next(work)
    put(plotted, file, "My own idea.\n")
    assert any(f"{file} was edited while" in event.text for event in list(work) if isinstance(event, Notice))
    undo(plotted)
    assert text(plotted, file) == "My own idea.\n"


def test_with_no_premise_the_plots_are_invented_from_the_genre(tmp_path, provider):
    provider.replies.append(PLOTS)
    step(new_story(tmp_path, premise=None), "plots")
    assert "no idea yet" in asked(provider, 0) and "mystery" in asked(provider, 0)
    assert "Plot 3: 8/10" in text(tmp_path, "PLOTS.md")


@pytest.mark.parametrize(
    "flaw",
    [
        {"plots": PLOTS["plots"][:2]},
        {"plots": [*PLOTS["plots"][:2], PLOTS["plots"][0]]},
        {"weighing": PLOTS["weighing"][:1] * 3},
        {"chosen": 0},
    ],
)
def test_flawed_plots_are_never_saved(story, provider, flaw):
    provider.replies += [PLOTS | flaw] * 3
    with pytest.raises(ModelFailed):
        step(story, "plots")
    assert not (story / "PLOTS.md").exists()


def test_a_reply_cannot_open_a_heading_or_a_comment(story, provider):
    odd = PLOTS["plots"][1] | {"story": "## 3. Not a plot\nChosen: 1\n<!-- still told {{ 1 }}"}
    provider.replies.append(PLOTS | {"plots": [PLOTS["plots"][0], odd, PLOTS["plots"][2]]})
    step(story, "plots")
    assert chosen_plot(story).text.endswith("still told {{ 1 }}\n\nIt ends.")


@pytest.mark.parametrize(
    "typed", ["Chosen: 3", "**Chosen:** plot 3.", "chosen：３", "Chosen: the bridge", "Chosen: 3 (yes)"]
)
def test_a_choice_is_read_as_it_is_typed(plotted, typed):
    edit(plotted, "PLOTS.md", "Chosen: 2", typed)
    assert chosen_plot(plotted).text.startswith("The Bridge")
    assert "Weighing" not in chosen_plot(plotted).text


@pytest.mark.parametrize("typed", ["Chosen: 7", "Chosen: 1 and 2", "Chosen:"])
def test_an_unclear_choice_names_its_line(plotted, typed):
    edit(plotted, "PLOTS.md", "Chosen: 2", typed)
    with pytest.raises(BadInput, match=r"PLOTS.md:5: .*1, 2, 3"):
        step(plotted, "seed")


def test_a_plot_of_the_authors_own_needs_no_number(story):
    put(story, "PLOTS.md", "# 1984 again\n\nA clerk keeps a diary.\n\n## Ending\n\nHe is caught.\n")
    assert "He is caught." in chosen_plot(story).text


def test_the_seed_grows_at_three_temperatures_from_the_plot_as_edited(plotted, provider):
    edit(plotted, "PLOTS.md", "a blackmailer", "the dentist")
    provider.replies += seed_replies()
    assert step(plotted, "seed")[0] == ["SEED.md", "critiques/seed.md", "story.toml"]
    assert [request.get("temperature") for request in provider.requests[1:]] == [0.4, 0.7, 1.0, None]
    assert "the dentist" in asked(provider, 1) and "engineer" not in asked(provider, 1)
    assert all(title in asked(provider, 4) for title in ("Tame", "Bolder", "Wildest"))
    assert seed_text(plotted).startswith("# Slack Water\n\nThe premise")
    assert load_settings(plotted).title == "Slack Water"
    assert "`PLOTS.md`: edited by the author.\n- `SEED.md`: grown from plot 2" in text(plotted, "ATTRIBUTION.md")


def test_another_plot_by_number_grows_another_seed(plotted, provider):
    edit(plotted, "story.toml", "genre", 'title = "Mine"\ngenre')
    provider.replies += [*seed_replies(), *seed_replies("Span")]
    step(plotted, "seed")
    assert step(plotted, "seed", plot=2)[0] == []
    with pytest.raises(BadInput, match="no plot 4"):
        step(plotted, "seed", plot=4)
    step(plotted, "seed", plot=3)
    assert "engineer" in asked(provider, 5) and "Chosen: 3" in text(plotted, "PLOTS.md")
    assert (seed_text(plotted)[:6], load_settings(plotted).title) == ("# Span", "Mine")
    undo(plotted)
    assert "Slack Water" in seed_text(plotted) and "Chosen: 2" in text(plotted, "PLOTS.md")


def test_by_hand_the_seed_takes_two_rounds_and_resumes(tmp_path):
    new_story(tmp_path, model="manual")
    prompts = []
    for answer in (PLOTS, {"growths": [growth()] * 3}, seed_replies()[-1]):
        with pytest.raises(AnswerAwaited) as waiting:
            step(tmp_path, "seed")
        prompts.append(waiting.value.prompt.read_text(encoding="utf-8"))
        waiting.value.answer.write_text(json.dumps(answer))
    assert "SEED.md" in step(tmp_path, "seed")[0]
    assert all(f"- {degree}." in prompts[1] for degree in ("Faithful", "Bold", "Wild"))


@pytest.mark.parametrize("name", GROUNDWORK)
def test_the_try_out_model_says_that_it_cannot_plan(tmp_path, name):
    with pytest.raises(BadInput, match="too small to plan a book"):
        step(new_story(tmp_path, model="local"), name)


def test_the_poetics_of_a_book_that_is_begun_are_drawn_from_its_prose(tmp_path, provider):
    put(new_story(tmp_path), "manuscript/01-01-slip.md", "The tide, I remember, was out.\n")
    provider.replies = [POETICS]
    step(tmp_path, "poetics")
    assert "The tide, I remember, was out." in provider.requests[0]["messages"][-1]["content"]
