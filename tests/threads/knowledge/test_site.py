"""A real site, with its child processes."""

import json
import shutil
from urllib.parse import urlsplit

import pytest

from tests.support.client import fetch, wait_for
from tests.support.files import indexed, manual, scan, stock_project, upload

FACT = "The fuse for the boiler is in the cellar."
MANUAL = manual(30, {27: FACT})


@pytest.fixture(scope="module")
def people(site):
    return site.create_user(), site.create_user()


@pytest.fixture(scope="module")
def project(people):
    project = stock_project(people[0], {"manual.pdf": MANUAL})
    indexed(people[0], project)
    return project


def ask(user, thread, model_server, *calls, **fields):
    """Returns the answer, and the last request that the model got."""
    marker = f"Question {len(model_server.requests)} of {thread}"
    for name, arguments in calls:
        model_server.expect(marker).call(name, arguments).finish()
    last = model_server.expect(marker).send("In the cellar [1].").finish()
    user.prompt(thread, marker, **fields)
    return user.wait_idle(thread)[-1], last.request


def parts(answer, kind):
    return [part for part in answer["parts"] if part["type"] == kind]


def test_a_member_searches_and_opens_a_file_and_an_outsider_gets_nothing(people, project):
    ann, bob = people
    [hit] = ann.get(f"projects/{project}/search/?q=heating")["results"]
    assert (hit["name"], hit["page"], hit["text"].endswith(FACT)) == ("manual.pdf", 27, True)
    path = f"files/{hit['file']}/"
    assert ann.request("GET", f"{path}content/").body == MANUAL
    assert f"{FACT}\n\n[Page 28]" in ann.request("GET", f"{path}text/").text
    assert ann.request("GET", f"{path}pages/27/").headers["Content-Type"] == "image/jpeg"
    assert ann.request("GET", f"{path}pages/31/").status == 404
    routes = [path + rest for rest in ("", "content/", "text/", "pages/1/")]
    routes += [f"projects/{project}/{rest}" for rest in ("files/", "search/?q=fuse")]
    assert {bob.request("GET", route).status for route in routes} == {404}


def test_the_agent_searches_and_reads_and_its_sources_show_in_exports_and_links(
    people, project, model_server
):
    ann, _bob = people
    thread = ann.new_thread(project=project, title="T")
    calls = ("search_files", {"query": "fuse"}), ("read_file", {"file": "manual.pdf", "page": 29})
    answer, request = ask(ann, thread, model_server, *calls)
    found, read = parts(answer, "tool_result")
    assert [(each["n"], each["page"]) for each in found["sources"] + read["sources"]] == [
        (1, 27),
        (2, 29),
        (3, 30),
    ]
    assert FACT in json.dumps(request)
    later, _request = ask(ann, thread, model_server, calls[0])
    assert parts(later, "tool_result")[0]["sources"][0]["n"] == 4
    for name in ("export.md", "transcript.md", "export.json"):
        assert FACT in ann.request("GET", f"threads/{thread}/{name}").text
    page = fetch(ann.port, urlsplit(ann.post(f"threads/{thread}/link/")["url"]).path).text
    assert (FACT in page, "page 29" in page, "Step 29.1" in page) == (True, True, False)


def test_a_thread_with_an_outsider_gets_no_passage_and_says_why(people, project, model_server):
    ann, bob = people
    thread = ann.new_thread(project=project, title="T")
    ann.post(f"threads/{thread}/members/", username=bob.username, role="viewer")
    calls = ("search_files", {"query": "fuse"}), ("read_file", {"file": "manual.pdf"}), ("read_file", {})
    answer, request = ask(ann, thread, model_server, *calls)
    assert "Step" not in json.dumps(request)
    assert "no member of the project" in parts(answer, "notice")[0]["text"]


def test_an_attachment_that_the_model_refuses_for_its_length_is_searched(people, model_server):
    ann, _bob = people
    thread, file = ann.new_thread(title="T"), upload(ann, "manual.pdf", MANUAL).json()
    model_server.expect(thread).fail(400, "This model's maximum context length is 4000 tokens.")
    answer, request = ask(
        ann, thread, model_server, ("search_files", {"query": "fuse"}), attachments=[file["id"]]
    )
    [source] = parts(answer, "tool_result")[0]["sources"]
    assert (answer["status"], source["file"], source["page"]) == ("complete", file["id"], 27)
    assert "Step 20.1" not in json.dumps(request)
    assert "is too long" in parts(answer, "notice")[0]["text"]
    assert FACT in ann.request("GET", f"attachments/{file['id']}/?text").text


@pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")
def test_a_photo_of_a_page_is_read_by_ocr(people):
    project = stock_project(people[0], {"page.png": scan("The garage opens at seven.\nRing twice.", "PNG")})
    [file] = indexed(people[0], project)
    assert "OCR read" in file["note"]
    assert "garage" in people[0].get(f"projects/{project}/search/?q=garage")["results"][0]["text"]


def test_a_projects_files_move_with_the_export_of_everything(people, project):
    ann, bob = people
    job = upload(bob, "all.zip", ann.request("GET", "export.zip").body, "imports/").json()
    wait_for(lambda: bob.get(f"imports/{job['id']}/")["status"] == "finished", "the import")
    copies = [each["id"] for each in bob.get("projects/")["results"]]
    assert "manual.pdf" in [file["name"] for copy in copies for file in indexed(bob, copy)]


def test_after_a_kill_indexing_goes_on_and_a_model_without_tools_gets_passages(own_site, model_server):
    own_site.settings["AGENTSITE_EMBEDDING_MODEL"] = "openai:refused"
    ann = own_site.start().create_user()
    project = stock_project(ann, {"manual.pdf": MANUAL})
    own_site.kill()
    own_site.start()
    [file] = indexed(ann, project)
    assert (file["status"], "(401)" in file["note"], "test-key" in file["note"]) == ("ready", True, False)

    thread = ann.new_thread(project=project, title="T")
    model_server.expect("Where is the fuse").fail(400, "This model does not support tools")
    model_server.expect("Where is the fuse").send("Perhaps").finish()
    for question in ("Where is the fuse, in which room?", "Where is the fuse, I ask again?"):
        reply = model_server.expect(question).send("In the cellar.").finish()
        ann.prompt(thread, question)
        answer = ann.wait_idle(thread)[-1]
        last = reply.request["messages"][-1]
        assert (last["role"], FACT in last["content"], last["content"].endswith(question)) == (
            "user",
            True,
            True,
        )
        assert (answer["text"], parts(answer, "tool_result")[0]["sources"][0]["page"]) == (
            "In the cellar.",
            27,
        )
