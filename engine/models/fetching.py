"""Bringing a local model into the cache: downloaded by name, converted if need be, and whole or not at all."""

import re
import shutil
import threading
from concurrent.futures import Future, wait
from pathlib import Path
from typing import Any

import httpx2
import huggingface_hub as hub
from filelock import FileLock, Timeout
from huggingface_hub import errors
from huggingface_hub.utils.tqdm import tqdm

from storygraph.engine.errors import ModelFailed
from storygraph.engine.events import Notice, Progress, Work
from storygraph.engine.models.conversion import DESCRIPTIONS, check_convertible, convert
from storygraph.engine.models.weights import Source

# The usual balance of size and quality first.
_PREFERRED = ("q4_k_m", "q4_0", "q5_k_m", "q8_0")
_SPLIT = re.compile(r"-\d{5}-of-\d{5}\.gguf$")


def fetch(source: Source) -> Work[None]:
    """Afterwards `source.gguf` exists. Files already downloaded by an interrupted run are used again."""
    target = source.gguf
    name = source.repository or str(source.path)
    staging = target.with_suffix(".part")
    lock = FileLock(target.with_suffix(".lock"), thread_local=False)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            yield Notice(f"Waiting for another storygraph, which is fetching {name}.")
            lock.acquire()
        if not target.exists():
            staging.mkdir(exist_ok=True)
            whole = yield from (_converted(source, name, staging) if source.converted else _ready(source, staging))
            whole.replace(target)
            shutil.rmtree(staging)
    except errors.GatedRepoError:
        raise ModelFailed(f"{name} is gated. Accept its terms on Hugging Face, and set HF_TOKEN.") from None
    except errors.RepositoryNotFoundError:
        raise ModelFailed(f"Hugging Face has no repository {name}, or it is private and needs HF_TOKEN.") from None
    except errors.RemoteEntryNotFoundError:
        raise ModelFailed(f"{name} has no file {source.file or ' or '.join(DESCRIPTIONS)}.") from None
    except (httpx2.HTTPError, errors.LocalEntryNotFoundError, errors.OfflineModeIsEnabled) as error:
        raise ModelFailed(f"Could not download {name} from Hugging Face: {_first_line(error)}") from None
    # The hub's Xet transport reports its failures as RuntimeError.
    except (OSError, RuntimeError) as error:
        raise ModelFailed(f"Could not bring {name} into {target.parent}: {_first_line(error)}") from None
    except (KeyError, ValueError) as error:
        raise ModelFailed(f"{name} is not a checkpoint that can be converted: {_first_line(error)}") from None
    finally:
        lock.release()


def _ready(source: Source, staging: Path) -> Work[Path]:
    file = source.file or _choose(source.repository)
    if _SPLIT.search(file):
        raise ModelFailed(
            f"{file} is one part of a split model. Download all its parts, and give the first one's path."
        )
    yield from _download(source.repository, [file], staging, f"It is kept in {staging.parent}.")
    return staging / file


def _choose(repository: str) -> str:
    # An mmproj file is a model's eyes, not a model.
    files = [file for file in hub.list_repo_files(repository) if file.endswith(".gguf") and "mmproj" not in file]
    whole = sorted(file for file in files if not _SPLIT.search(file))
    if liked := [file for kind in _PREFERRED for file in whole if kind in file.lower()]:
        return liked[0]
    if len(whole) != 1:
        found = ", ".join(files[:10]) or "no GGUF file"
        raise ModelFailed(f"Name one file, as local:{repository}/FILE.gguf. The repository has {found}.")
    return whole[0]


def _converted(source: Source, name: str, staging: Path) -> Work[Path]:
    checkpoint = source.path or staging
    if source.path:
        check_convertible(checkpoint, name)
    else:
        shards = [file for file in hub.list_repo_files(name) if re.fullmatch(r"model[\w-]*\.safetensors", file)]
        if not shards:
            raise ModelFailed(f"{name} has no safetensors weights. Name a GGUF file in it, as local:{name}/FILE.gguf.")
        for file in DESCRIPTIONS:
            yield from _download_file(name, file, staging, None)
        check_convertible(checkpoint, name)
        yield from _download(name, shards, staging, f"It is converted to half that size and kept in {staging.parent}.")
    whole = staging / "converted.gguf"
    for done, total in convert(checkpoint, whole):
        yield Progress(f"Converting {name}", done, total)
    return whole


def _download(repository: str, files: list[str], staging: Path, afterwards: str) -> Work[None]:
    sizes = [hub.get_hf_file_metadata(hub.hf_hub_url(repository, file)).size or 0 for file in files]
    yield Notice(f"Downloading {repository} from Hugging Face, once: {sum(sizes) / 1e9:.1f} GB. {afterwards}")
    for file, size in zip(files, sizes, strict=True):
        yield from _download_file(repository, file, staging, size)


def _download_file(repository: str, file: str, staging: Path, size: int | None) -> Work[None]:
    """The hub reports progress by callback, so it works in a thread while this one yields."""
    received = 0
    result: Future[object] = Future()

    class Counter(tqdm):
        def __init__(self, **options: Any) -> None:
            nonlocal received
            super().__init__(**options | {"disable": True})  # type: ignore[no-untyped-call]
            received = options.get("initial", 0)

        def update(self, n: float | None = 1) -> None:
            nonlocal received
            received += int(n or 0)

        # With these two, a Xet download counts its network bytes apart from those written to the file.
        def update_transfer(self, n: int) -> None: ...
        def set_transfer_postfix_str(self, text: str, refresh: bool = False) -> None: ...

    def run() -> None:
        try:
            result.set_result(hub.hf_hub_download(repository, file, local_dir=staging, tqdm_class=Counter))
        except Exception as error:
            result.set_exception(error)

    # A daemon, so that Ctrl-C need not wait for gigabytes.
    threading.Thread(target=run, daemon=True).start()
    task = f"Downloading {file}"
    while not wait([result], timeout=0.25).done:
        if size:
            yield Progress(task, min(received, size), size)
    result.result()
    if size:
        yield Progress(task, size, size)


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__
