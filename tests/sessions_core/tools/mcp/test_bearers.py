import pytest
from mcp.server.auth.provider import AccessToken

from sessions_core.tools import ToolError
from sessions_core.tools.mcp import Bearer, ServerSpec, Unauthorized
from sessions_core.workspace import Workspaces
from tests.support.oauth_server import Tracker


@pytest.mark.parametrize("sse", [False, True])
async def test_people_keep_a_connection_each_and_a_refused_token_is_told_from_other_failures(sse):
    with Tracker(sse=sse) as tracker:
        specs = {}
        for who in ("alice", "robert"):
            token = f"token-of-{who}"
            tracker.issuer.access[token] = AccessToken(
                token=token, client_id="ours", scopes=["read"], resource=tracker.url, subject=who
            )
            specs[who] = ServerSpec("tracker", url=tracker.url, bearer=Bearer(who, token))
        async with Workspaces().open("project") as workspace:
            assert [await workspace.call(spec, "whoami", {}) for spec in specs.values()] == list(specs)
            assert [connection.usable for connection in workspace._current.values()] == [True, True]
            del tracker.issuer.access["token-of-alice"]
            with pytest.raises(Unauthorized) as refusal:
                await workspace.call(specs["alice"], "whoami", {})
            assert refusal.value.challenge["error"] == "invalid_token"
            assert await workspace.call(specs["robert"], "whoami", {}) == "robert"
            with pytest.raises(ToolError, match="It lets people sign in"):
                await workspace.call(ServerSpec("tracker", url=tracker.url), "whoami", {})
