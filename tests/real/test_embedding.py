"""The default embedding model, downloaded as a site would."""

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
