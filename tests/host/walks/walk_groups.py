from threads.actions.following import following
from threads.users import has_groups, name_of


def test_a_thread_follows_a_group_wherever_users_have_groups(person, api):
    ann, bob = person("ann"), person("bob")
    hers, his = api(ann), api(bob)
    path = f"threads/{hers('POST', 'threads/', {'title': 'Plans'})['id']}/"
    share = {"group": "team", "role": "viewer"}
    assert [each["username"] for each in hers("GET", "people/")["results"]] == [name_of(ann)]
    assert hers("GET", "groups/")["results"] == []
    hers("POST", f"{path}members/", share, status=400)
    if has_groups():
        team = ann.groups.create(name="team")
        hers("POST", f"{path}members/", share)
        bob.groups.add(team)
        list(following())
        assert his("GET", path)["role"] == "viewer"
        assert len(hers("GET", "people/")["results"]) == 2
        bob.groups.remove(team)
    his("GET", path, status=404)
