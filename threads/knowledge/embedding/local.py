"""A sentence-transformer in ONNX, from Hugging Face or a folder, on one core."""

import json
from collections.abc import Sequence
from copy import deepcopy
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from sessions_core.extras import EMBEDDING
from threads.conf import conf
from threads.knowledge.embedding import Embedded, EmbeddingFault, TextRefused, Vector

REVISIONS = {"Xenova/all-MiniLM-L6-v2": "751bff37182d3f1213fa05d7196b954e230abad9"}
WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")
POOLING = "1_Pooling/config.json"
TOKENS = 256
ENGLISH_VOCABULARY = 30_522
"""The size of uncased BERT's, which the models that know only English share."""
SURE = 0.8


class LocalEmbedder:
    def __init__(self, name: str) -> None:
        if not EMBEDDING.is_installed:
            raise EmbeddingFault(f"{EMBEDDING.advice}.")
        import onnxruntime
        from tokenizers import Tokenizer

        self._name = name
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        try:
            self._tokenizer = Tokenizer.from_file(self._file("tokenizer.json"))
            self._session = onnxruntime.InferenceSession(
                self._file(*WEIGHTS), options, ["CPUExecutionProvider"]
            )
        except Exception as error:  # The hub's client and both libraries have errors of their own.
            cause = " ".join(str(error.__cause__ or error).split())[:200]
            raise EmbeddingFault(f"{name} could not be downloaded or loaded: {cause}") from error
        self._tokenizer.enable_truncation(TOKENS)
        self._tokenizer.no_padding()
        self._takes_first_token = name not in REVISIONS and self._pools_by_first_token()

    def passages(self, texts: Sequence[str]) -> list[Vector | None]:
        return [self.query(text) if self._knows(text) else None for text in texts]

    def query(self, text: str) -> Vector:
        """One at a time, since a quantised model's results would depend on the rest of a batch."""
        encoded = self._tokenizer.encode(text)
        known = {
            "input_ids": encoded.ids,
            "attention_mask": encoded.attention_mask,
            "token_type_ids": encoded.type_ids,
        }
        try:
            inputs = {
                each.name: np.array([known[each.name]], np.int64) for each in self._session.get_inputs()
            }
            [tokens] = self._session.run(None, inputs)[0]
            _count, _width = tokens.shape
        except Exception as error:
            raise EmbeddingFault(
                f"{self._name} does not run as a sentence-transformer: {error!r:.200}"
            ) from error
        vector: Vector = tokens[0] if self._takes_first_token else tokens.mean(0)
        return vector

    def whole(self, texts: Sequence[str], dimensions: int | None) -> Embedded:
        counts = [len(self._counter.encode(text).ids) for text in texts]
        for index, count in enumerate(counts):
            if count > TOKENS:
                reason = f"It has {count:,} tokens, and {self._name} reads at most {TOKENS}. Split it."
                raise TextRefused(reason, index)
        return Embedded([*map(self.query, texts)], sum(counts))

    @cached_property
    def _counter(self) -> Any:
        counter = deepcopy(self._tokenizer)
        counter.no_truncation()
        return counter

    def _knows(self, text: str) -> bool:
        if self._tokenizer.get_vocab_size() != ENGLISH_VOCABULARY:
            return True
        language, probability = self._languages.classify(text)
        return bool(language == "en" or probability < SURE)

    @cached_property
    def _languages(self) -> Any:
        from py3langid.langid import MODEL_FILE, LanguageIdentifier

        return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)

    def _pools_by_first_token(self) -> bool:
        try:
            return bool(json.loads(Path(self._file(POOLING)).read_bytes()).get("pooling_mode_cls_token"))
        except FileNotFoundError:
            return False

    def _file(self, *choices: str) -> str:
        """The first of them that the model has. What is here already needs no network."""
        if (folder := Path(self._name).expanduser()).is_dir():
            for path in (folder / choice for choice in choices):
                if path.is_file():
                    return str(path)
            raise FileNotFoundError(f"Its folder has no {choices[0]}.")
        from huggingface_hub import hf_hub_download
        from huggingface_hub.errors import EntryNotFoundError

        cache, fault = Path(conf.AGENTSITE_DATA_DIR) / "models" / "embedding", None
        for offline in (True, False):
            for choice in choices:
                try:
                    return str(
                        hf_hub_download(
                            self._name,
                            choice,
                            revision=REVISIONS.get(self._name),
                            cache_dir=cache,
                            local_files_only=offline,
                        )
                    )
                except EntryNotFoundError as error:
                    fault = error
        raise FileNotFoundError(f"It has no {choices[0]}.") from fault
