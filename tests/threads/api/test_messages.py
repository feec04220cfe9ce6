from threads.api import responses


def prompt(team, **fields):
    return team.editor.send("POST", f"{team.path}messages/", fields)


def stored(team):
    (page,) = team.viewer.pages(f"{team.path}messages/")
    return [(message["status"], message["text"]) for message in page]


def test_a_prompt_is_stored_untrimmed_and_the_thread_is_busy_at_once(team):
    accepted = prompt(team, text="  indented\n", unknown=1, client_id=None, if_busy=None).json()
    thread = team.viewer.send("GET", team.path).json()
    assert accepted["message"].keys() == responses.Message().fields.keys() - {"shortened"}
    assert (accepted["message"]["text"], accepted["message"]["author"]) == ("  indented\n", "editor")
    assert (thread["status"], thread["seq"]) == ("busy", accepted["seq"])


def test_a_lean_page_has_the_text_only_in_its_parts(team):
    prompt(team, text="Hi")
    (whole,), (lean,) = (team.viewer.pages(f"{team.path}messages/?lean={flag}") for flag in ("false", "true"))
    assert lean == [{name: each[name] for name in each if name != "text"} for each in whole] != []


def test_nul_and_lone_surrogates_are_replaced(team):
    assert prompt(team, text="a\x00b\ud800c😀").json()["message"]["text"] == "a\ufffdb\ufffdc😀"


def test_a_repeated_client_id_gives_the_same_message_unless_the_text_differs(team):
    first, again, other = (prompt(team, text=text, client_id="c") for text in "aab")
    assert first.json()["message"] == again.json()["message"]
    assert (other.status_code, other.json()["code"]) == (409, "conflict")


def test_a_busy_thread_queues_rejects_or_is_interrupted(team):
    team.ask("First", "Ha", "lf", finish=False)
    assert prompt(team, text="No", if_busy="reject").json()["code"] == "busy"
    prompt(team, text="Later")
    assert stored(team) == [("complete", "First"), ("streaming", "Half"), ("queued", "Later")]
    prompt(team, text="Now", if_busy="interrupt")
    assert stored(team)[1:] == [
        ("cancelled", "Half"),
        ("complete", "Now"),
        ("streaming", ""),
        ("queued", "Later"),
    ]


def test_cancel_stops_only_the_turn_that_it_names(team):
    answer = team.ask("First", "Half", finish=False)
    for turn, status in [("another", "streaming"), (str(answer.turn_id), "cancelled")]:
        assert team.editor.send("POST", f"{team.path}cancel/", {"turn": turn}).status_code == 200
        assert stored(team)[-1] == (status, "Half")


def test_the_first_page_is_the_latest_and_each_reads_oldest_first(team):
    team.fill(6)
    pages = [[m["text"] for m in page] for page in team.viewer.pages(f"{team.path}messages/?limit=3")]
    assert pages == [["m3", "m4", "m5"], ["m0", "m1", "m2"]]


def test_any_position_is_a_page_and_anything_else_a_400(team):
    team.fill(2)
    answers = [team.viewer.send("GET", f"{team.path}messages/?before={n}") for n in (0, 10**30, -1, "x")]
    assert [len(answer.json()["results"]) for answer in answers[:2]] == [0, 2]
    assert [answer.status_code for answer in answers[2:]] == [400, 400]
