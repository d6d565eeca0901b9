"""A checkpoint of the SmolLM2 family (Llama layers, safetensors) rewritten as 8-bit GGUF, without torch."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

from storygraph.engine.errors import ModelFailed

DESCRIPTIONS = ("config.json", "tokenizer.json", "tokenizer_config.json")

_Kind = gguf.GGMLQuantizationType
_STORED = {"BF16": _Kind.BF16, "F16": _Kind.F16, "F32": _Kind.F32}
_BLOCK = gguf.GGML_QUANT_SIZES[_Kind.Q8_0][0]


@dataclass(frozen=True)
class _Tensor:
    name: str
    shape: list[int]
    stored: _Kind
    data: NDArray[np.uint8]

    @property
    def packed(self) -> _Kind:
        return _Kind.Q8_0 if len(self.shape) == 2 and self.shape[1] % _BLOCK == 0 else _Kind.F32

    def values(self) -> NDArray[np.float32]:
        return gguf.dequantize(self.data.reshape(*self.shape[:-1], -1), self.stored)


def check_convertible(checkpoint: Path, name: str) -> None:
    """Needs only the small files, so that it can refuse before the weights are downloaded."""
    config, tokenizer = _load(checkpoint, "config.json"), _load(checkpoint, "tokenizer.json")
    # llama.cpp knows each way of splitting text by name, and the wrong one gives nonsense without an error.
    splitters = [step["type"] for step in (tokenizer.get("pre_tokenizer") or {}).get("pretokenizers", [])]
    if config.get("model_type") != "llama" or config.get("rope_scaling") or splitters != ["Digits", "ByteLevel"]:
        raise ModelFailed(
            f"{name} is not of the SmolLM2 family, the only one that storygraph converts. "
            "Name a GGUF build of it instead, as local:OWNER/REPOSITORY/FILE.gguf."
        )


def convert(checkpoint: Path, target: Path) -> Iterator[tuple[int, int]]:
    """Write `target` one tensor at a time, yielding how many are done and how many there are."""
    config = _load(checkpoint, "config.json")
    heads = config["num_attention_heads"]
    rotated = {"q_proj": heads, "k_proj": config.get("num_key_value_heads", heads)}
    tensors = [tensor for shard in sorted(checkpoint.glob("*.safetensors")) for tensor in _tensors(shard)]
    if not tensors:
        raise ValueError("it has no safetensors file")
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])

    writer = gguf.GGUFWriter(target, "llama")
    try:
        _describe_layers(writer, config)
        _describe_tokenizer(writer, checkpoint)
        for tensor in tensors:
            if (name := names.get_name(tensor.name, try_suffixes=(".weight", ".bias"))) is None:
                raise ValueError(f"a Llama model has no tensor named {tensor.name}")
            block, size = gguf.GGML_QUANT_SIZES[tensor.packed]
            length = int(np.prod(tensor.shape)) // block * size
            writer.add_tensor_info(name, tensor.shape, np.dtype(np.float32), length, raw_dtype=tensor.packed)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for done, tensor in enumerate(tensors, 1):
            values = tensor.values()
            if count := rotated.get(tensor.name.split(".")[-2]):
                values = values[_paired_rows(len(values), count)]
            writer.write_tensor_data(gguf.quantize(values, tensor.packed))
            yield done, len(tensors)
    finally:
        writer.close()


def _paired_rows(rows: int, heads: int) -> NDArray[np.intp]:
    """Transformers rotates row i of a head with row i + half; llama.cpp wants the two side by side."""
    return np.arange(rows).reshape(heads, 2, -1).transpose(0, 2, 1).ravel()


def _tensors(shard: Path) -> Iterator[_Tensor]:
    """A safetensors file is the length of a JSON index in eight bytes, the index, and then the data."""
    content = np.memmap(shard, np.uint8, "r")
    index_end = 8 + int.from_bytes(content[:8].tobytes(), "little")
    for name, entry in json.loads(content[8:index_end].tobytes()).items():
        if name != "__metadata__":
            first, last = (index_end + offset for offset in entry["data_offsets"])
            if last > len(content):
                raise ValueError(f"{shard.name} is cut short")
            yield _Tensor(name, entry["shape"], _STORED[entry["dtype"]], np.asarray(content[first:last]))


def _describe_layers(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    heads = config["num_attention_heads"]
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(config.get("num_key_value_heads", heads))
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_dimension_count(config["hidden_size"] // heads)
    # Transformers 5 moved it under rope_parameters.
    writer.add_rope_freq_base((config.get("rope_parameters") or config)["rope_theta"])


def _describe_tokenizer(writer: gguf.GGUFWriter, checkpoint: Path) -> None:
    tokenizer = _load(checkpoint, "tokenizer.json")
    added = {token["id"]: token["content"] for token in tokenizer["added_tokens"]}
    tokens = {number: text for text, number in tokenizer["model"]["vocab"].items()} | added
    numbers = range(len(tokens))
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list([tokens[number] for number in numbers])
    writer.add_token_types([gguf.TokenType.CONTROL if n in added else gguf.TokenType.NORMAL for n in numbers])
    special = gguf.SpecialVocab(checkpoint, load_merges=True)
    # The chat template supplies the opening token itself.
    special.add_special_token["bos"] = False
    special.add_to_gguf(writer, quiet=True)


def _load(checkpoint: Path, name: str) -> dict[str, Any]:
    content: dict[str, Any] = json.loads((checkpoint / name).read_bytes())
    return content
