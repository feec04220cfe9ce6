"""The default embedding model, downloaded as a site would."""

import openai
import pytest

from tests.support.files import indexed, stock_project

FILES = {
    "leave.txt": "Everyone may take six weeks of paid vacation.",
    "keys.txt": "The caretaker keeps a second key.",
    "urlaub.txt": "Der Antrag auf Urlaub muss zwei Wochen vorher bei der Leitung eingereicht werden.",
}


def test_other_words_find_an_english_file_and_german_is_found_by_its_words(own_site):
    own_site.settings["AGENTSITE_EMBEDDING_MODEL"] = ""
    ann = own_site.start().create_user()
    project = stock_project(ann, {name: text.encode() for name, text in FILES.items()})
    assert [file["note"] for file in indexed(ann, project, 100)] == [None] * 3
    for query, name in (("holiday+allowance", "leave.txt"), ("Wann+muss+der+Antrag+vorliegen", "urlaub.txt")):
        assert ann.get(f"projects/{project}/search/?q={query}")["results"][0]["name"] == name
    with openai.OpenAI(base_url=f"{own_site.url}/v1", api_key=ann.token) as client:
        embedded = client.embeddings.create(model="default", input=["holiday allowance", *FILES.values()])
        query, leave, keys, _german = (each.embedding for each in embedded.data)
        assert (len(query), dot(query, query)) == (384, pytest.approx(1, abs=1e-4))
        assert dot(query, leave) > dot(query, keys) + 0.2
        assert client.embeddings.create(model="default", input="word " * 254).usage.total_tokens == 256
        with pytest.raises(openai.BadRequestError, match=r"input\[1\]: It has 257 tokens"):
            client.embeddings.create(model="default", input=["short", "word " * 255])


def dot(one, other):
    return sum(a * b for a, b in zip(one, other, strict=True))
