"""A GGUF model run in this process by llama.cpp, and spoken to like any other server."""

import secrets
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from storygraph.engine.errors import BadInput, ModelFailed
from storygraph.engine.events import Work
from storygraph.engine.length import estimate_tokens
from storygraph.engine.models.endpoints import Endpoint, withheld_headers
from storygraph.engine.models.providers import Provider
from storygraph.engine.models.replies import Question
from storygraph.engine.models.weights import Source

_EXTRA = ("xllamacpp", "gguf", "huggingface_hub", "numpy")
_CONTEXT_STEP = 2_048
_REPLY_TOKENS = 4_096
# What SmolLM2 was trained on. More would only take memory.
_TRY_OUT_CONTEXT = 8_192
# Small models loop. DRY penalises a repeated run of tokens, and the mild flat penalty a repeated word.
_AGAINST_LOOPS = {"repeat_penalty": 1.1, "repeat_last_n": 256, "dry_multiplier": 0.8}


class Runner:
    """Holds one model in memory, with a context no larger than its questions have needed."""

    def __init__(self) -> None:
        self._server: Any = None
        self._path: Path | None = None
        self._context = 0
        self._key = secrets.token_urlsafe(32)

    @property
    def started(self) -> bool:
        return self._server is not None

    def endpoint(self, model: str, source: Source, question: Question) -> Work[Endpoint]:
        if not all(find_spec(module) for module in _EXTRA):
            raise ModelFailed(
                f"The model {model} needs storygraph's 'local' extra, which is not installed. Install storygraph again "
                'with it (in a checkout: pip install ".[local]"), or choose another model, such as manual.'
            )
        path = source.gguf
        if not path.exists():
            from storygraph.engine.models.fetching import fetch

            yield from fetch(source)

        prose = question.schema is None
        stop_after = question.words if source.converted and prose else None
        # Without a limit, a model that loops would write until its context is full.
        ample = 3 * (question.words or 0) + 300
        limit = question.sampling.max_tokens or (ample if stop_after else max(ample, _REPLY_TOKENS))
        # Small vocabularies spend more tokens on a text than the estimate allows for.
        needed = estimate_tokens(question.text) * 5 // 4 + limit
        self._load(path, min(needed, _TRY_OUT_CONTEXT) if source.converted else needed)
        extra = {"max_tokens": limit, **(_AGAINST_LOOPS if source.converted and prose else {})}
        url = f"{self._server.listening_address}/v1"
        return Endpoint(
            model, "local", Provider(url), url, self._key, "", withheld_headers(), extra=extra, stop_after=stop_after
        )

    def _load(self, path: Path, tokens: int) -> None:
        if self.started and path == self._path and tokens <= self._context:
            return
        _check_gguf(path)
        import xllamacpp

        # Dropped first, so that two models are never in memory at once.
        self._server = None
        self._path, self._context = path, -(-tokens // _CONTEXT_STEP) * _CONTEXT_STEP
        params = xllamacpp.CommonParams()
        params.model.path = str(path)
        params.n_ctx = self._context
        params.n_parallel = 1
        # llama.cpp always listens, so it is kept to loopback, on a free port, behind a key.
        params.hostnames = ["127.0.0.1"]
        params.port = 0
        params.api_keys = [self._key]
        params.ui = False
        params.endpoint_slots = False
        # By default it keeps up to 8 GB of earlier prompts.
        params.cache_ram_mib = 0
        params.warmup = False
        # Below the level of every message, since llama.cpp writes straight to the terminal.
        params.verbosity = -1
        try:
            self._server = xllamacpp.Server(params)
        except RuntimeError:
            raise ModelFailed(
                f"llama.cpp could not load {path}. The file may be damaged, of a kind that it does not know, "
                "or too large for this machine's memory."
            ) from None


def _check_gguf(path: Path) -> None:
    try:
        with path.open("rb") as file:
            magic = file.read(4)
    except OSError as error:
        raise BadInput(f"{path} cannot be read: {error.strerror}.") from None
    if magic != b"GGUF":
        raise BadInput(f"{path} is not a GGUF file.")
