"""`/v1/embeddings`, as OpenAI's clients expect it."""

from functools import partial
from typing import Any

import orjson
from django.http import HttpResponseBase
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from threads import runtime
from threads.actions.limits import check_quotas
from threads.api.compatible.errors import UnknownModel
from threads.api.compatible.fields import Sent
from threads.api.compatible.views import CompatibleEndpoint
from threads.api.requests import Choice, Text
from threads.knowledge.embedding import configured_model, is_hosted, parse
from threads.knowledge.search.client import Batch, EmbeddedBatch, Searches
from threads.refusals import Invalid, ModelFailed

MOST_TEXTS = 2_048
TEXT_CHARACTERS = 32_000
BATCH_TEXTS = 32
"""People take turns, a batch at a time."""


class Texts(serializers.ListField):
    child = Text(max_length=TEXT_CHARACTERS)

    def to_internal_value(self, data: Any) -> list[Any]:
        if isinstance(data, list) and any(isinstance(each, int | list) for each in data):
            raise serializers.ValidationError(
                _(
                    "Send text, not token numbers, which belong to another model. "
                    "With LangChain's OpenAIEmbeddings, set check_embedding_ctx_length=False."
                )
            )
        if isinstance(data, list) and len(data) > MOST_TEXTS:
            self.fail("max_length", max_length=MOST_TEXTS)
        return super().to_internal_value([data] if isinstance(data, str) else data)


class EmbeddingInput(Sent):
    input = Texts(allow_empty=False, max_length=MOST_TEXTS, help_text="A list of texts, or one text.")
    model = Text(help_text="`default`, or the name of the site's embedding model.")
    encoding_format = Choice(["float", "base64"], default=None, allow_null=True)
    dimensions = serializers.IntegerField(min_value=1, max_value=2**16, default=None, allow_null=True)


class Embedding(serializers.Serializer[Any]):
    object = serializers.CharField()
    index = serializers.IntegerField()
    embedding = serializers.JSONField(help_text="Numbers, or little-endian 32-bit floats in base64.")


class EmbeddingUsage(serializers.Serializer[Any]):
    prompt_tokens = serializers.IntegerField()
    total_tokens = serializers.IntegerField()


class EmbeddingList(serializers.Serializer[Any]):
    object = serializers.CharField()
    model = serializers.CharField()
    data = Embedding(many=True)  # type: ignore[assignment]
    usage = EmbeddingUsage()


class Embeddings(CompatibleEndpoint):
    takes = {"POST": EmbeddingInput}
    gives = {"POST": EmbeddingList}

    def post(self, request: Request) -> HttpResponseBase:
        """A vector for each text, from the site's embedding model. A text that is too long is refused."""
        fields, model = self.validated(), configured_model()
        if not model:
            raise UnknownModel(_("This site has no embedding model: AGENTSITE_EMBEDDING_MODEL is off."))
        if fields["model"] not in ("default", model, parse(model)[1]):
            # Vectors of two models can't be compared, so none stands in for another.
            raise UnknownModel(_("This site's embedding model is “%s”. Ask for that, or “default”.") % model)
        searches = runtime.current().chore(Searches)
        return self.answer_after(partial(self._embed, searches, model, fields), partial(_response, model))

    async def _embed(self, searches: Searches, model: str, fields: dict[str, Any]) -> list[EmbeddedBatch]:
        texts, done = fields["input"], list[EmbeddedBatch]()
        check = partial(check_quotas, self.user.pk) if is_hosted(model) else None
        for offset in range(0, len(texts), BATCH_TEXTS):
            batch = Batch(
                user=str(self.user.pk),
                texts=texts[offset : offset + BATCH_TEXTS],
                offset=offset,
                dimensions=fields["dimensions"],
                base64=fields["encoding_format"] == "base64",
            )
            embedded = await searches.embed(batch, check)
            if "refused" in embedded:
                raise Invalid(embedded["refused"], embedded["field"])
            if "failed" in embedded:
                raise ModelFailed(embedded["failed"])
            done.append(embedded)
        return done


def _response(model: str, batches: list[EmbeddedBatch]) -> Response:
    vectors = (orjson.Fragment(vector) for batch in batches for vector in batch["vectors"])
    data = [{"object": "embedding", "index": at, "embedding": each} for at, each in enumerate(vectors)]
    tokens = sum(batch["tokens"] for batch in batches)
    usage = {"prompt_tokens": tokens, "total_tokens": tokens}
    response = Response()
    response.content = orjson.dumps({"object": "list", "model": model, "data": data, "usage": usage})
    response["Content-Type"] = "application/json"
    return response
