import pytest

from sessions_core.ids import SessionId


@pytest.mark.parametrize("agent", ["helper", "team:helper", ":a::b:", "助手 one"])
def test_an_id_parses_back_to_itself(agent):
    id = SessionId.new(agent, "t")
    assert SessionId.parse(str(id)) == id


def test_each_boot_has_a_new_uuid7():
    boots = {SessionId.new("helper", "t").boot for _ in range(100)}
    assert [boot.version for boot in boots] == [7] * 100


@pytest.mark.parametrize("text", ["", "helper", "helper:t", "helper:no-uuid:t", f"helper:{'0' * 32}:"])
def test_other_text_is_not_an_id(text):
    with pytest.raises(ValueError, match="Not a session id"):
        SessionId.parse(text)


@pytest.mark.parametrize("thread", ["", "a:b"])
def test_a_thread_id_that_would_not_parse_back_is_refused(thread):
    with pytest.raises(ValueError, match="holds no colon"):
        SessionId.new("helper", thread)
