from sessions_core.agent.context import CONTINUE, conversation, transcript
from sessions_core.model import AssistantSays, UserSays
from sessions_core.ports import Entry
from tests.sessions_core.host import entry

THOUGHTFUL = Entry("2", "assistant", [{"type": "reasoning", "text": "Hm"}, {"type": "text", "text": "Hello"}])


def test_a_conversation_names_its_authors_and_holds_no_reasoning():
    history = [entry("1", "user", "Hi", "ann"), THOUGHTFUL, entry("3", "user", "More")]
    assert conversation(history) == [UserSays("ann: Hi"), AssistantSays("Hello"), UserSays("More")]


def test_an_empty_answer_is_left_out():
    assert conversation([entry("1", "user", "Hi"), entry("2", "assistant", " \n")]) == [UserSays("Hi")]


def test_a_history_that_ends_with_an_answer_asks_the_model_to_go_on():
    assert conversation([entry("1", "user", "Hi"), THOUGHTFUL])[-1] == UserSays(CONTINUE)


def test_a_transcript_names_each_speaker_who_said_something():
    entries = [entry("1", "user", "Hi", "ann"), THOUGHTFUL, entry("3", "assistant", "")]
    assert transcript(entries) == "ann: Hi\n\nAssistant: Hello"
