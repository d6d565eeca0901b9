"""llama.cpp really runs here, on a checkpoint of a few thousand random weights. The hub is a folder."""

import json
import shutil
import string
from dataclasses import replace
from types import SimpleNamespace

import gguf
import httpx2
import huggingface_hub as hub
import numpy as np
import pytest

from storygraph.engine.errors import BadInput, ModelFailed
from storygraph.engine.events import Notice, Progress, Prose, finish
from storygraph.engine.models import chat, local
from storygraph.engine.models.calls import Models, Request
from storygraph.engine.models.endpoints import Keys
from storygraph.engine.models.failures import CutOff
from storygraph.engine.models.fetching import fetch
from storygraph.engine.models.replies import Question, Reply, stopping_place
from storygraph.engine.models.weights import TRY_OUT, source_of
from storygraph.schema.settings import Sampling, Settings

WIDTH = 64
DRAFT = Request("writer", "draft", "You write novels.", "Write the wake.", words=20)
BRIEFLY = Settings(sampling={"writer": {"max_tokens": 6, "temperature": 0}})
QUESTION = Question("", "Write.", Sampling())
TOKENS = ["<|im_start|>", "<|im_end|>", *string.ascii_letters, *string.digits, *string.punctuation, "Ġ", "Ċ", "th"]


def random_weights():
    shapes = {"model.embed_tokens": (len(TOKENS), WIDTH), "model.norm": (WIDTH,)}
    shapes |= {f"model.layers.0.{name}_layernorm": (WIDTH,) for name in ("input", "post_attention")}
    shapes |= {f"model.layers.0.self_attn.{name}_proj": (WIDTH, WIDTH) for name in "qo"}
    shapes |= {f"model.layers.0.self_attn.{name}_proj": (WIDTH // 2, WIDTH) for name in "kv"}
    shapes |= {f"model.layers.0.mlp.{name}_proj": (WIDTH, WIDTH) for name in ("gate", "up", "down")}
    random = np.random.default_rng(1)
    weights = {f"{name}.weight": random.normal(size=shape).astype(np.float32) for name, shape in shapes.items()}
    # The special tokens never win, so the model never ends a reply by itself.
    weights["model.embed_tokens.weight"][:2] = 0
    return weights


@pytest.fixture
def checkpoint(tmp_path):
    folder = tmp_path / "tiny"
    folder.mkdir()
    config = {"model_type": "llama", "hidden_size": WIDTH, "intermediate_size": WIDTH, "num_hidden_layers": 1}
    config |= {"num_attention_heads": 2, "num_key_value_heads": 1, "max_position_embeddings": 2048}
    config |= {"rms_norm_eps": 1e-5, "rope_theta": 10_000, "bos_token_id": 0, "eos_token_id": 1}
    tokenizer = {
        "added_tokens": [{"id": number, "content": TOKENS[number]} for number in (0, 1)],
        "pre_tokenizer": {"pretokenizers": [{"type": "Digits"}, {"type": "ByteLevel"}]},
        "model": {"vocab": {token: number for number, token in enumerate(TOKENS)}, "merges": ["t h"]},
    }
    template = {"chat_template": "{% for message in messages %}<|im_start|>{{ message.content }}{% endfor %}"}
    for name, content in (("config", config), ("tokenizer", tokenizer), ("tokenizer_config", template)):
        (folder / f"{name}.json").write_text(json.dumps(content))
    index, data = {}, b""
    for name, values in random_weights().items():
        packed = gguf.quantize(values, gguf.GGMLQuantizationType.BF16).tobytes()
        index[name] = {"dtype": "BF16", "shape": values.shape, "data_offsets": [len(data), len(data + packed)]}
        data += packed
    header = json.dumps(index).encode()
    (folder / "model.safetensors").write_bytes(len(header).to_bytes(8, "little") + header + data)
    return folder


@pytest.fixture(autouse=True)
def downloads(checkpoint, monkeypatch):
    """Every repository holds the files of `checkpoint`. Lists what was downloaded."""
    fetched = []

    def download(repository, file, local_dir, tqdm_class):
        fetched.append(file)
        with tqdm_class(total=1, initial=0) as bar:
            bar.update(1)
        return shutil.copy(checkpoint / file, local_dir)

    monkeypatch.setattr(hub, "list_repo_files", lambda _: [path.name for path in checkpoint.iterdir()])
    monkeypatch.setattr(hub, "get_hf_file_metadata", lambda _: SimpleNamespace(size=3_400_000_000))
    monkeypatch.setattr(hub, "hf_hub_download", download)
    return fetched


@pytest.mark.parametrize(
    ("model", "try_out"),
    [
        ("local", True),
        ("local:HuggingFaceTB/SmolLM2-135M-Instruct", True),
        ("local:maker/Model-GGUF", False),
        ("local:maker/model/model-q4.gguf", False),
        ("local:mine.gguf", False),
        ("ollama:any", False),
        ("manual", False),
    ],
)
def test_only_a_converted_model_is_a_try_out(story, model, try_out):
    (story / "mine.gguf").touch()
    assert Models(story, Settings(), model).is_try_out("writer") is try_out


def test_with_no_key_the_try_out_is_announced_fetched_once_and_run_quietly(story, downloads, capfd):
    events = []
    with pytest.raises(CutOff) as raised:
        events.extend(Models(story, BRIEFLY).write(DRAFT))
    chosen, download = events[:2]
    assert isinstance(chosen, Notice) and "no API key" in chosen.text
    assert isinstance(download, Notice) and TRY_OUT in download.text and "3.4 GB" in download.text
    finished = {event.task for event in events if isinstance(event, Progress) and event.done == event.total}
    assert finished == {"Downloading model.safetensors", f"Converting {TRY_OUT}"}
    assert raised.value.partial == "".join(event.text for event in events if isinstance(event, Prose)) != ""

    downloads.clear()
    with pytest.raises(CutOff):
        finish(Models(story, BRIEFLY).write(DRAFT))
    assert downloads == []
    assert not list(source_of("local", story).gguf.parent.glob("*.part"))
    assert capfd.readouterr() == ("", "")


def test_conversion_keeps_the_weights_and_pairs_the_rotated_rows(story, checkpoint):
    source = source_of(f"local:{checkpoint}", story)
    finish(fetch(source))
    written = {t.name: gguf.dequantize(t.data, t.tensor_type) for t in gguf.GGUFReader(source.gguf).tensors}
    given = random_weights()
    assert len(written) == len(given)
    assert np.allclose(written["blk.0.attn_v.weight"], given["model.layers.0.self_attn.v_proj.weight"], atol=0.05)
    queries = given["model.layers.0.self_attn.q_proj.weight"]
    assert np.allclose(written["blk.0.attn_q.weight"][[0, 1, 2, 32, 33]], queries[[0, 16, 1, 32, 48]], atol=0.05)


def test_an_interrupted_conversion_leaves_no_model(story):
    source = source_of("local", story)
    work = fetch(source)
    next(event for event in work if isinstance(event, Progress) and event.task.startswith("Converting"))
    work.close()
    assert not source.gguf.exists()
    finish(fetch(source))
    assert source.gguf.exists()


def test_a_gguf_file_is_served_on_loopback_behind_a_key(story):
    converted = source_of("local", story)
    finish(fetch(converted))
    shutil.copy(converted.gguf, story / "mine.gguf")
    runner = local.Runner()
    endpoint = finish(runner.endpoint("local:mine.gguf", source_of("local:mine.gguf", story), QUESTION))
    assert endpoint.host.startswith("127.0.0.1:") and endpoint.stop_after is None
    with pytest.raises(ModelFailed, match="HTTP 401"):
        list(chat.stream(replace(endpoint, key=""), QUESTION, Reply()))
    with pytest.raises(ModelFailed, match="context"):
        list(chat.stream(endpoint, replace(QUESTION, prompt="Rain. " * 500), Reply()))


def test_the_usual_quantisation_is_picked_from_a_gguf_repository(story, checkpoint, downloads):
    for name in ("m-f16.gguf", "m-Q8_0.gguf", "m-Q4_K_M.gguf", "mmproj-Q4_K_M.gguf", "a-Q4_K_M-00001-of-00002.gguf"):
        (checkpoint / name).write_text(name)
    for model in ("local:maker/m-GGUF", "local:maker/m-GGUF/m-f16.gguf"):
        finish(fetch(source_of(model, story)))
    assert downloads == ["m-Q4_K_M.gguf", "m-f16.gguf"]
    assert source_of("local:maker/m-GGUF", story).gguf.read_text() == "m-Q4_K_M.gguf"


def test_another_family_is_refused_before_its_weights_are_downloaded(story, checkpoint, downloads):
    (checkpoint / "config.json").write_text('{"model_type": "qwen3"}')
    with pytest.raises(ModelFailed, match="Name a GGUF build"):
        finish(Models(story, Settings(), "local:maker/other").write(DRAFT))
    assert "model.safetensors" not in downloads


def test_a_truncated_checkpoint_is_refused(story, checkpoint):
    weights = checkpoint / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-100])
    with pytest.raises(ModelFailed, match="cut short"):
        finish(Models(story, Settings(), f"local:{checkpoint}").write(DRAFT))


def test_a_failed_download_gives_its_cause(story, monkeypatch):
    def offline(*_, **__):
        raise httpx2.ConnectError("No route to host")

    monkeypatch.setattr(hub, "hf_hub_download", offline)
    with pytest.raises(ModelFailed, match=r"Could not download .*No route to host"):
        finish(Models(story, Settings(), "local").write(DRAFT))


@pytest.mark.parametrize(
    ("content", "error", "cause"),
    [
        (None, BadInput, "no model file"),
        (b"<html>", BadInput, "not a GGUF"),
        (b"GGUF\3", ModelFailed, "could not load"),
    ],
)
def test_a_bad_model_file_is_explained(story, content, error, cause):
    if content:
        (story / "mine.gguf").write_bytes(content)
    with pytest.raises(error, match=cause):
        finish(Models(story, Settings(), "local:mine.gguf").write(DRAFT))


def test_without_the_extra_the_message_says_how_to_get_it(story, monkeypatch):
    monkeypatch.setattr(local, "find_spec", lambda _: None)
    with pytest.raises(ModelFailed, match=r"pip install .*\[local\]"):
        finish(Models(story, Settings(), "local").write(DRAFT))


def test_a_model_that_runs_on_is_stopped_at_a_paragraphs_end(story, server):
    whole = "One two three.\n\nFour five six. Seven,\n\n“eight nine.”"
    server.replies = [whole + "\n\nAnd on and on." * 20]
    reply = Reply()
    endpoint = replace(Keys(story).endpoint("ollama:any"), stop_after=5)
    assert "".join(chat.stream(endpoint, QUESTION, reply)).strip() == reply.text == whole
    assert reply.outcome == "good"


def test_one_endless_paragraph_is_stopped_at_a_sentences_end():
    endless = "The rain went on. " * 50
    assert endless[: stopping_place(endless, 20)] == ("The rain went on. " * 18).strip()
    assert stopping_place("The rain went on. " * 10, 20) is None
