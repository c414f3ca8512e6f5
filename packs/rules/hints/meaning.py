"""Likeness by meaning. Importing this module needs the `semantic` extra."""

import os
import re
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from numpy.typing import NDArray
from tokenizers import Tokenizer

from closer_cms.core.canonical import sha256

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # ONNX Runtime reads this as it is imported

from onnxruntime import InferenceSession, SessionOptions, disable_telemetry_events

disable_telemetry_events()  # its Windows builds, and older ones, know only this switch

MODEL = "Xenova/all-MiniLM-L6-v2"
WEIGHTS, TOKENIZER = "onnx/model_quantized.onnx", "tokenizer.json"
TOKENS_READ = 128
CHECKSUM = re.compile("[0-9a-f]{64}")

ALIKE = 0.8

STORED = "<f2"  # half the room of the model's numbers, and the same to three places


class DamagedModel(Exception):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is damaged or incomplete")


class Encoder:
    def __init__(self, source: str = MODEL) -> None:
        """Load a model from a folder, or by its name on the Hugging Face hub."""
        weights_file, tokenizer_file = _file(source, WEIGHTS), _file(source, TOKENIZER)
        weights, tokenizer = weights_file.read_bytes(), tokenizer_file.read_bytes()
        self.fingerprint = sha256(weights)
        # Damaged weights may load and give nonsense. The hub's cache names them by their checksum.
        if CHECKSUM.fullmatch(name := weights_file.resolve().name) and name != self.fingerprint:
            raise DamagedModel(weights_file.resolve())
        options = SessionOptions()
        options.intra_op_num_threads = 1  # the server's other threads need their cores
        with _reading(tokenizer_file):
            self._tokenizer = Tokenizer.from_buffer(tokenizer)
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(TOKENS_READ)
        with _reading(weights_file):
            self._session = InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        self.dimensions = len(_numbers(self.encode("")))

    def encode(self, text: str) -> bytes:
        """A vector of length 1.

        Texts go one at a time: a quantized model scales by the whole batch, so that in a batch a text's
        vector would depend on its company.
        """
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vector = self._session.run(None, inputs)[0][0].mean(axis=0)
        return (vector / np.linalg.norm(vector)).astype(STORED).tobytes()


def likeness(one: bytes, other: bytes) -> float:
    return float(_numbers(one) @ _numbers(other))


class VectorIndex:
    def __init__(self, dimensions: int) -> None:
        self._rows: dict[str, int] = {}
        self._names: list[str] = []
        self._matrix = np.zeros((0, dimensions), np.float32)

    def add(self, name: str, vector: bytes) -> None:
        if name in self._rows:
            return
        row = self._rows[name] = len(self._names)
        self._names.append(name)
        if row == len(self._matrix):
            self._matrix = np.pad(self._matrix, ((0, row // 4 + 256), (0, 0)))
        self._matrix[row] = _numbers(vector)

    def get(self, name: str) -> bytes | None:
        return self._matrix[self._rows[name]].astype(STORED).tobytes() if name in self._rows else None

    def near(
        self, vectors: Sequence[bytes], among: Container[str], limit: int
    ) -> list[list[tuple[str, float]]]:
        """For each vector, the names of those most like it, best first, with their likeness."""
        found = []
        for scores in np.stack(list(map(_numbers, vectors))) @ self._matrix[: len(self._names)].T:
            rows = np.flatnonzero(scores >= ALIKE)
            best = ((self._names[row], float(scores[row])) for row in rows[np.argsort(-scores[rows])])
            found.append(list(islice((match for match in best if match[0] in among), limit)))
        return found


def _numbers(vector: bytes) -> NDArray[np.float32]:
    return np.frombuffer(vector, STORED).astype(np.float32)


def _file(source: str, name: str) -> Path:
    if Path(source).is_dir():
        return Path(source, name)
    cached = try_to_load_from_cache(source, name)
    return Path(cached if isinstance(cached, str) else hf_hub_download(source, name))


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # neither library's errors share a narrower class
        raise DamagedModel(path.resolve()) from error
