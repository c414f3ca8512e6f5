"""Likeness by meaning. Importing this module needs the `semantic` extra."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from numpy.typing import NDArray
from onnxruntime import InferenceSession, SessionOptions
from tokenizers import Tokenizer

from closer_cms.core.canonical import sha256

MODEL = "Xenova/all-MiniLM-L6-v2"
WEIGHTS, TOKENIZER = "onnx/model_quantized.onnx", "tokenizer.json"
TOKENS_READ = 128

ALIKE = 0.85

Vectors = NDArray[np.float32]
"""One row of length 1 for each text, so that the product of two rows is their texts' likeness."""


class Encoder:
    def __init__(self, source: str = MODEL) -> None:
        """Load a model from a folder, or by its name on the Hugging Face hub."""
        weights = _file(source, WEIGHTS).read_bytes()
        self.fingerprint = sha256(weights)
        options = SessionOptions()
        options.intra_op_num_threads = 1  # the server's other threads need their cores
        self._session = InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        self._tokenizer = Tokenizer.from_file(str(_file(source, TOKENIZER)))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(TOKENS_READ)

    def encode(self, texts: Sequence[str]) -> Vectors:
        # One at a time: a quantized model scales by the whole batch, so a vector would depend on its company.
        return np.stack([self._encode(text) for text in texts])

    def _encode(self, text: str) -> Vectors:
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vector = self._session.run(None, inputs)[0][0].mean(axis=0)
        return vector / np.linalg.norm(vector)


def _file(source: str, name: str) -> Path:
    if Path(source).is_dir():
        return Path(source, name)
    cached = try_to_load_from_cache(source, name)
    return Path(cached if isinstance(cached, str) else hf_hub_download(source, name))
