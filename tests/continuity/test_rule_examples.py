"""Every rule's own examples, from the comment at the end of its file."""

import re

import pytest
import yaml
from stories import found, lay_out, scene

from storygraph.engine.graph.queries import rule_files

EXAMPLES = {
    file.name.removesuffix(".cypher"): yaml.safe_load(
        "".join(re.findall(r"(?s)/\* examples\n(.*?)\*/", file.read_text(encoding="utf-8")))
    )
    or []
    for file in rule_files()
}


@pytest.mark.parametrize("rule", EXAMPLES)
def test_a_rule_has_an_example_and_a_near_miss(rule):
    assert {bool(example["reports"]) for example in EXAMPLES[rule]} == {True, False}


@pytest.mark.parametrize(
    ("rule", "example"),
    [pytest.param(rule, example, id=f"{rule}-{n}") for rule in EXAMPLES for n, example in enumerate(EXAMPLES[rule], 1)],
)
def test_an_example_gives_what_it_says(tmp_path, rule, example):
    given = {key: value for key, value in example.items() if key not in ("story", "scenes", "reports")}
    scenes = [dict(entry) for entry in example["scenes"]]
    lay_out(tmp_path, *(scene(entry.pop("id"), *entry.pop("facts", ()), **entry) for entry in scenes), **given)
    assert [at for name, at in found(tmp_path) if name == rule] == example["reports"], example["story"]
