"""A seeded few of the inputs of benchmarks/fuzz.py, and those on which a parser once fell."""

import io
import zipfile

import pytest
from fuzzing import EPUB, PARSERS, word_parts, zipped

pytestmark = pytest.mark.no_graph


@pytest.mark.parametrize("name", PARSERS)
def test_damaged_input_is_taken_or_refused(name):
    parser = PARSERS[name]
    assert any([parser.takes(parser.given(seed)) for seed in range(40)])  # noqa: C419


def test_an_archive_packed_by_another_method_is_refused():
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_BZIP2) as packed:
        for name, text in EPUB.items():
            packed.writestr(name, text)
    assert not PARSERS["EPUB"].takes(stream.getvalue())


def test_a_word_document_whose_part_has_no_target_is_refused():
    relations = word_parts()["_rels/.rels"].replace("Target", "Other")
    assert not PARSERS["DOCX"].takes(zipped(word_parts() | {"_rels/.rels": relations}))


def test_a_date_with_a_vast_number_is_refused():
    assert not PARSERS["dates and times"].takes("9:" + "30" * 40)
