from threads.actions.prompts import prompt
from threads.actions.threads import create_thread


def test_a_result_is_a_thread_with_its_match(team):
    answer = team.ask("Where?", "At the ", "Café.", finish=False)
    (result,) = team.viewer.send("GET", "threads/?search=cafe").json()["results"]
    assert (result["id"], result["role"]) == (str(team.thread.id), "viewer")
    assert result["match"] == {
        "message": str(answer.id),
        "position": 1,
        "snippet": [
            {"text": "At the ", "hit": False},
            {"text": "Café", "hit": True},
            {"text": ".", "hit": False},
        ],
    }
    assert team.outsider.send("GET", "threads/?search=cafe").json()["results"] == []


def test_results_come_in_pages(team):
    ids = [str(create_thread(team.owner.user).thread_id) for _ in range(5)]
    for id in ids:
        prompt(id, team.owner.user, "walrus")
    pages = [[result["id"] for result in page] for page in team.owner.pages("threads/?search=walrus&limit=2")]
    assert pages == [[ids[4], ids[3]], [ids[2], ids[1]], [ids[0]]]
    assert team.owner.send("GET", "threads/?search=walrus&cursor=-1").status_code == 400


def test_a_search_keeps_to_the_lists_filters(team):
    pinned, other = (str(create_thread(team.owner.user).thread_id) for _ in range(2))
    for id in (pinned, other):
        prompt(id, team.owner.user, "walrus")
    team.owner.send("PATCH", f"threads/{pinned}/marks/", {"pinned": True})
    for value, expected in (("true", pinned), ("false", other)):
        (result,) = team.owner.send("GET", f"threads/?search=walrus&pinned={value}").json()["results"]
        assert result["id"] == expected


def test_a_blank_search_is_the_list_and_a_nul_is_no_error(team):
    team.ask("Hi", "Hello")
    assert len(team.owner.send("GET", "threads/?search=%20").json()["results"]) == 1
    assert team.owner.send("GET", "threads/?search=%00").json()["results"] == []


def test_the_admin_finds_any_thread_by_its_messages(team, admin_client):
    team.ask("Where?", "At the Café.")
    create_thread(team.outsider.user, "Other")
    assert list(admin_client.get("/admin/threads/thread/?q=cafe").context["cl"].result_list) == [team.thread]
