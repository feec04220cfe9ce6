"""`/v1/embeddings`."""

import openai
import pytest
from langchain_openai import OpenAIEmbeddings

from threads.knowledge.embedding import Embedded, TextRefused
from threads.knowledge.embedding.batches import embed
from threads.knowledge.embedding.hosted import HostedEmbedder
from threads.usage.models import UsageRecord

LIMIT_THE_USER = """
from threads.usage.models import Quota, UsageRecord
used = UsageRecord.objects.filter(user__username={!r}, kind="embedding", model="openai:topics")
spent = sum(record.input_tokens for record in used)
Quota.objects.create(user=used[0].user, daily_tokens=spent)
print(spent)
"""


def test_openais_clients_get_vectors_in_order_until_the_quota_is_used_up(site):
    ann = site.create_user()
    options = {"base_url": f"{site.url}/v1", "api_key": ann.token, "max_retries": 0}
    with openai.OpenAI(**options) as client:
        packed = client.embeddings.create(model="default", input=["holiday", "boiler", "parcel"] * 12)
        assert [each.embedding for each in packed.data] == [[1, 0, 0], [0, 1, 0], [0, 0, 1]] * 12
        assert ([each.index for each in packed.data], packed.model) == ([*range(36)], "openai:topics")
        plain = client.embeddings.create(model="topics", input="holiday boiler", encoding_format="float")
        assert plain.data[0].embedding == pytest.approx([0.5**0.5, 0.5**0.5, 0])
        done = site.run("shell", "--no-imports", "-c", LIMIT_THE_USER.format(ann.username))
        assert int(done.stdout) == packed.usage.total_tokens + plain.usage.total_tokens > 0
    chain = OpenAIEmbeddings(model="default", check_embedding_ctx_length=False, **options)
    with pytest.raises(openai.RateLimitError, match="quota"):
        chain.embed_documents(["holiday"])


@pytest.mark.parametrize(
    ("fields", "status", "words"),
    [
        (
            {"input": [[9906, 1917]], "model": "text-embedding-ada-002"},
            400,
            "check_embedding_ctx_length=False",
        ),
        ({"input": [9906]}, 400, "token numbers"),
        ({"input": []}, 400, "empty"),
        ({"input": ["a", ""]}, 400, "1: This field may not be blank"),
        ({"input": ["a"] * 2_049}, 400, "2048"),
        ({"input": "a" * 32_001}, 400, "32000"),
        ({"encoding_format": "int8"}, 400, "float, base64"),
        ({"model": "text-embedding-3-small"}, 404, "“openai:topics”"),
    ],
)
def test_what_cannot_be_embedded_is_refused_in_openais_shape(team, settings, fields, status, words):
    settings.AGENTSITE_EMBEDDING_MODEL = "openai:topics"
    body = {"model": "default", "input": "a"} | fields
    response = team.owner.send("POST", "http://testserver/v1/embeddings", body)
    assert (response.status_code, words in response.json()["error"]["message"]) == (status, True)


def test_it_needs_a_token_and_a_model(team, settings):
    settings.AGENTSITE_EMBEDDING_MODEL = "off"
    request = ("POST", "http://testserver/v1/embeddings", {"model": "default", "input": "a"})
    assert team.anonymous.send(*request).status_code == 401
    assert "is off" in team.owner.send(*request).json()["error"]["message"]


def test_a_field_without_effect_is_named(team, settings):
    settings.AGENTSITE_EMBEDDING_MODEL = "off"
    body = {"model": "default", "input": "a", "input_type": "query", "dimensions": None}
    assert (
        team.owner.send("POST", "http://testserver/v1/embeddings", body)["X-Ignored-Fields"] == "input_type"
    )


class Narrow:
    def whole(self, texts, dimensions):
        if "long" in texts:
            raise TextRefused("Too long.", texts.index("long"))
        return Embedded([[3.0, 4.0] for _text in texts], 5)


def test_a_batch_names_the_text_that_is_refused_and_a_local_model_is_free(owner):
    batch = {"user": str(owner.pk), "texts": ["a"], "offset": 32, "dimensions": None, "base64": False}
    assert embed(batch, "local:x", Narrow) == {"vectors": ["[0.6,0.8]"], "tokens": 5}
    assert embed(batch | {"texts": ["a", "long"]}, "local:x", Narrow)["refused"] == "input[33]: Too long."
    assert embed(batch | {"dimensions": 8}, "local:x", Narrow)["field"] == "dimensions"
    assert not UsageRecord.objects.exists()


def test_gemini_is_not_sent_a_text_that_it_might_cut(db):
    with pytest.raises(TextRefused, match="2,000 bytes"):
        HostedEmbedder("gemini", "any").whole(["北" * 700], None)
