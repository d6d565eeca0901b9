"""A reader is shown the earlier prose that a scene could get wrong, and no more however long the book is."""

import pytest

from storygraph.engine.brief.recalling import ENDING_TOKENS, RECALLED_TOKENS, Recalled, ending_of, recall
from storygraph.engine.length import estimate_tokens

pytestmark = pytest.mark.no_graph


def filler(start, count=400):
    return "\n\n".join(f"They walked along the road for mile {number}." for number in range(start, start + count))


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("The bakery had a yellow awning.", "They walked along the road, and under the blue awnings of the bakery."),
        ("빵집에는 노란 차양이 있었다.", "그들은 빵집의 파란 차양을 지났다."),
        ("面包店有黄色的遮阳篷。", "他们走过面包店蓝色的遮阳篷。"),
    ],
)
def test_the_passage_with_the_rare_words_is_recalled_from_among_many(earlier, later):
    scenes = {"first": f"{filler(1000)}\n\n{earlier}", "second": filler(2000)}
    recalled = recall(f"{later} They walked along the road.", scenes)
    assert Recalled("first", earlier) in recalled
    assert sum(estimate_tokens(passage.text) for passage in recalled) <= RECALLED_TOKENS


def test_what_is_shown_already_or_has_nothing_in_common_is_not_recalled():
    awning = "The bakery had a yellow awning."
    assert recall("The bakery's awning was blue.", {"first": f"Rain fell.\n\n{awning}"}, [awning]) == []


def test_the_ending_is_all_of_a_short_scene_and_the_end_of_a_long_one():
    assert ending_of("One.\n\nTwo.\n") == ["One.", "Two."]
    ending = ending_of(filler(0))
    assert ending[-1].endswith("mile 399.")
    assert ENDING_TOKENS - 20 < sum(map(estimate_tokens, ending)) <= ENDING_TOKENS
