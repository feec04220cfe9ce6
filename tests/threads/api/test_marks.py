def listed(person, query):
    return len(person.send("GET", f"threads/?{query}").json()["results"])


def test_a_prompt_is_unread_for_the_others_and_a_finished_answer_for_all(team):
    team.ask("One", "Done")
    assert listed(team.owner, "unread=true") == listed(team.viewer, "unread=true") == 1
    for person in (team.owner, team.viewer):
        assert not person.send("PATCH", f"{team.path}marks/", {"unread": False}).json()["unread"]
    team.ask("Two", "So far", finish=False)
    team.owner.send("POST", f"{team.path}cancel/", {})
    assert (listed(team.owner, "unread=true"), listed(team.viewer, "unread=true")) == (0, 1)


def test_marks_filter_one_members_list_and_nobody_elses(team):
    team.ask("Hello", "Hi")
    team.viewer.send("PATCH", f"{team.path}marks/", {"pinned": True, "archived": True})
    queries = ["", "pinned=true", "archived=true", "archived=false", "search=hello"]
    assert [listed(team.viewer, query) for query in queries] == [1, 1, 1, 0, 1]
    assert [listed(team.owner, query) for query in queries] == [1, 0, 0, 1, 1]
    assert team.viewer.send("GET", "threads/?pinned=perhaps").status_code == 400
