"""A pretrained encoder: fetched once, converted once, and run one window at a time."""

import hashlib
import json
import os
import shutil
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from pylex._support import cache
from pylex.errors import PylexError
from pylex.features.arrays import Ints

Vectors = NDArray[np.float32]
T = TypeVar("T")

_LOADING = threading.Lock()
_MOST_THREADS = 8
_FILES = ("config.json", "tokenizer.json", "model.safetensors")
# The shipped weights fit these files exactly, and a model's main branch may change.
_REVISIONS = {
    "FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
}
_FAMILIES = ("bert", "roberta", "xlm-roberta")


class Transformer:
    """A converted model. Get one from `open_encoder`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._sessions: dict[int | str, Any] = {}
        about = json.loads((self.folder / "about.json").read_text())
        self.fingerprint: str = about["fingerprint"]
        self.depth: int = about["depth"]
        self.tokenizer = Tokenizer.from_file(str(self.folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.tokenizer.encode_special_tokens = True  # "<mask>" in a user's text is only text.
        self._first, self._last = self.tokenizer.encode("").ids
        self._words = np.load(self.folder / "words.npy", mmap_mode="r")
        self._positions = np.load(self.folder / "positions.npy")
        self.width: int = self._words.shape[1]

    def pieces(self, text: str) -> list[int]:
        """Return the ids of the word pieces of some text."""
        text = text.encode(errors="replace").decode()  # The tokenizer refuses lone surrogates.
        ids: list[int] = self.tokenizer.encode(text, add_special_tokens=False).ids
        return ids

    def states(
        self, pieces: Sequence[int], layers: Sequence[int], wanted: Ints | None = None
    ) -> Vectors:
        """Return pieces' vectors after the given layers, side by side; layers count from 1.

        Only the pieces at the `wanted` places, or else all, go through the last of them.
        """
        ids = [self._first, *pieces, self._last]
        every, last = np.arange(len(ids)), max(layers)
        rows = every[1:-1] if wanted is None else wanted + 1
        states = [(self._words[ids] + self._positions[: len(ids)])[None]]
        for number in range(last):
            states.append(
                self._run(number, x=states[-1], rows=every if number + 1 < last else rows)
            )
        return np.hstack([states[n][0] if n == last else states[n][0, rows] for n in layers])

    def guess(self, before: Sequence[int], size: int, after: Sequence[int]) -> Vectors:
        """Return the log probability of every piece at each of `size` hidden places.

        A model that was published without its masked-word head gives zeros.
        """
        if not (self.folder / "head.onnx").exists():
            return np.zeros((size, len(self._words)), np.float32)
        mask = next(filter(None, map(self.tokenizer.token_to_id, ("<mask>", "[MASK]"))))
        hidden = len(before) + np.arange(size)
        states = self.states([*before, *[mask] * size, *after], [self.depth], hidden)
        return self._run("head", x=states[None]).reshape(size, -1)

    def _run(self, graph: int | str, **inputs: NDArray[Any]) -> Vectors:
        with _LOADING:
            if graph not in self._sessions:
                self._sessions[graph] = _session(self.folder / f"{graph}.onnx")
        output: Vectors = self._sessions[graph].run(None, inputs)[0]
        return output


def open_encoder(name: str) -> Transformer:
    """Return a model by its name on Hugging Face, or from a folder; a process loads it once.

    Raises PylexError if it cannot be had or is not of the BERT family.
    """
    with _LOADING:
        return _opened(_converted(name))


def across_cores(function: Callable[[T], Vectors], items: Iterable[T]) -> Iterator[Vectors]:
    """Map over threads. Each item is still encoded alone, so their number changes no result."""
    # joblib sets this variable in its workers, so that they share the cores between them.
    chosen = os.environ.get("OMP_NUM_THREADS", "")
    threads = int(chosen) if chosen.isdecimal() else min(os.cpu_count() or 1, _MOST_THREADS)
    with ThreadPoolExecutor(max(threads, 1)) as pool:
        yield from pool.map(function, items)


_opened = lru_cache(maxsize=4)(Transformer)


@lru_cache(maxsize=1)
def _share_scratch_memory() -> None:
    """Give all layers one pool: one each wastes memory, and with none every run faults pages in."""
    arena, usual = onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, onnxruntime.OrtMemType.DEFAULT
    onnxruntime.create_and_register_allocator(
        onnxruntime.OrtMemoryInfo("Cpu", arena, 0, usual), None
    )


def _session(graph: Path) -> Any:
    _share_scratch_memory()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.add_session_config_entry("session.use_env_allocators", "1")
    # The fused kernel takes five times as long as an addition and a normalisation.
    return onnxruntime.InferenceSession(
        graph, options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )


def _converted(name: str) -> Path:
    local = Path(name).is_dir()
    if local and (missing := [file for file in _FILES if not Path(name, file).is_file()]):
        raise PylexError(f"The encoder's folder {name} lacks {' and '.join(missing)}.")
    stats = [Path(name, file).stat() for file in _FILES if local]
    origin = [
        os.path.realpath(name) if local else [name, _REVISIONS.get(name)],
        [(s.st_size, s.st_mtime_ns) for s in stats],
    ]

    def fill(folder: Path) -> None:
        _convert(name, [Path(name, f) if local else _download(name, f) for f in _FILES], folder)

    key = hashlib.sha256(json.dumps(origin).encode()).hexdigest()[:16]
    return cache.folder(f"encoder-4-{key}", fill)


def _download(name: str, file: str) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(name, file, revision=_REVISIONS.get(name)))
    except Exception as error:  # The hub's client lets its HTTP library's errors through.
        raise PylexError(
            f"{name} is not a folder, and its {file} cannot be downloaded from Hugging Face "
            f"({type(error).__name__}). Check the name and the network, "
            f"or give --encoder a folder that holds {', '.join(_FILES)}."
        ) from error


def _convert(name: str, files: Sequence[Path], folder: Path) -> None:
    from pylex.features.encoder.onnx_export import convert

    settings, tokenizer, weights = files
    try:
        config = json.loads(settings.read_bytes())
        if config["model_type"] not in _FAMILIES or config["hidden_act"] != "gelu":
            raise ValueError(f"it is a {config['model_type']} model")
        vocabulary = sorted(Tokenizer.from_file(str(tokenizer)).get_vocab().items())
        convert(weights, config, folder)
    except OSError:
        raise
    except Exception as error:  # The tokenizers library raises nothing more specific.
        raise PylexError(
            f"Cannot use the encoder {name}: {error}. Choose a whole BERT or RoBERTa model."
        ) from error
    shutil.copyfile(tokenizer, folder / "tokenizer.json")
    with weights.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256")
    digest.update(json.dumps(vocabulary).encode())
    about = {"fingerprint": digest.hexdigest()[:16], "depth": config["num_hidden_layers"]}
    (folder / "about.json").write_text(json.dumps(about))
