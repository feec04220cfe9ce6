import pytest


@pytest.fixture
def make(team):
    def make(**fields):
        response = team.owner.send(
            "POST", "agents/", {"title": "Reviewer", "instructions": "Be terse."} | fields
        )
        assert response.status_code == 201, response.json()
        name = response.json()["name"]
        for role in ("editor", "viewer"):
            team.owner.send("POST", f"agents/{name}/members/", {"username": role, "role": role})
        return name

    return make
