"""Sentence vectors from a small local model, kept by the hash of their text. It needs the `semantic` extra."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from functools import cache
from hashlib import blake2b
from typing import Any

from callsite.index.progress import Progress
from callsite.schema.refusals import Refusal, missing_extra
from callsite.schema.tables import Column, Table
from callsite.store.database import is_damage, remove
from callsite.workspace.settings import user_folder

os.environ["ORT_DISABLE_TELEMETRY"] = os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
try:
    import numpy
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer
except ImportError:
    raise missing_extra("semantic", "--semantic") from None

MODEL = "Xenova/all-MiniLM-L6-v2"
MODEL_FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
MAX_TOKENS = 96
_SAVED_TOGETHER = 500
_VECTORS = Table("vector", Column("digest", bytes), Column("vector", bytes), key=["digest"])


def similarities(question: str, texts: Sequence[str], progress: Progress) -> list[float]:
    """The cosine of each text with the question."""
    model = _model(os.environ.get("CALLSITE_MODEL_DIR", ""))
    folder = user_folder("XDG_CACHE_HOME", "LOCALAPPDATA", ".cache")
    os.makedirs(folder, exist_ok=True)
    location = os.path.join(folder, f"embeddings-{model.digest}.db")
    try:
        vectors = _kept(location, model, texts, progress)
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
        remove(location)
        vectors = _kept(location, model, texts, progress)
    asked = numpy.frombuffer(model.vector(question), numpy.float16).astype(numpy.float32)
    matrix = numpy.frombuffer(b"".join(vectors), numpy.float16).reshape(len(texts), len(asked))
    return [float(cosine) for cosine in matrix.astype(numpy.float32) @ asked]


def _kept(location: str, model: _Model, texts: Sequence[str], progress: Progress) -> list[bytes]:
    digests = {text: blake2b(text.encode(), digest_size=16).digest() for text in texts}
    with closing(sqlite3.connect(location, timeout=60)) as db:
        db.execute(_VECTORS.create())
        known = {
            text: db.execute("SELECT vector FROM vector WHERE digest = ?", [one]).fetchone()
            for text, one in digests.items()
        }
        missing = [text for text, row in known.items() if row is None]
        for start in range(0, len(missing), _SAVED_TOGETHER):
            progress("embedding", start, len(missing))
            new = {text: (model.vector(text),) for text in missing[start : start + _SAVED_TOGETHER]}
            with db:
                db.executemany(_VECTORS.insert(verb="REPLACE"), [(digests[text], *row) for text, row in new.items()])
            known |= new
    progress("", 0, 0)
    return [known[text][0] for text in texts]


class _Model:
    def __init__(self, tokenizer: str, network: str) -> None:
        with open(network, "rb") as file:
            weights = file.read()
        self.digest = blake2b(weights, digest_size=6).hexdigest()
        settings = Tokenizer.from_file(tokenizer)
        settings.padding = None
        self._tokenizer = settings.compile()
        self._network = onnxruntime.InferenceSession(weights, providers=["CPUExecutionProvider"])

    def vector(self, text: str) -> bytes:
        """Embeds one text.

        Texts are not batched: a quantised model scales by the batch, so vectors would affect each other.
        """
        ids = numpy.array(
            [self._tokenizer.encode(text.encode(errors="replace").decode()).ids[:MAX_TOKENS]], numpy.int64
        )
        given = {"input_ids": ids, "attention_mask": numpy.ones_like(ids), "token_type_ids": numpy.zeros_like(ids)}
        states: Any = self._network.run(None, {one.name: given[one.name] for one in self._network.get_inputs()})[0]
        mean = states[0].mean(axis=0)
        return bytes((mean / numpy.linalg.norm(mean)).astype(numpy.float16).tobytes())


@cache
def _model(folder: str) -> _Model:
    step = "download"
    try:
        files = [os.path.join(folder, name) if folder else _downloaded(name) for name in MODEL_FILES]
        step = "load"
        return _Model(*files)
    except Exception as error:
        advice = f"Put its {' and '.join(MODEL_FILES)} in a folder, and name that in CALLSITE_MODEL_DIR"
        raise Refusal("io_error", f"cannot {step} the model {MODEL}: {error!s:.200}. {advice}") from None


def _downloaded(name: str) -> str:
    """Returns the path of one of the model's files. It uses the network only the first time."""
    try:
        return str(hf_hub_download(MODEL, name, local_files_only=True))
    except FileNotFoundError:
        return str(hf_hub_download(MODEL, name))
