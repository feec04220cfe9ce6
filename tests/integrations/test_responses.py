import json

import openai
import pytest
from openai.types.responses import Response, ResponseStreamEvent
from pydantic import TypeAdapter

from tests.integrations.programs import CITY, WEATHER, client_of, heard, said

TOOLS = [{"type": "function", **WEATHER}]
EVENT = TypeAdapter(ResponseStreamEvent)
_AN_HOUR_LATER = """
from datetime import timedelta
from django.db.models import F
from threads.actions.completions import give_up_on_clients
from threads.log.pruning import prune_events
from threads.models import Event, Turn
Turn.objects.filter(thread="{}").update(claimed_at=F("claimed_at") - timedelta(hours=2))
give_up_on_clients()
Event.objects.update(created_at=F("created_at") - timedelta(hours=2))
while prune_events():
    pass
print(Event.objects.filter(type__contains="delta").count(), Turn.objects.filter(status="waiting").count())
"""


def ask(user, input, **options):
    return client_of(user).responses.with_raw_response.create(model="default", input=input, **options)


def checked(events):
    """As they were sent, once the SDK's own types have accepted them."""
    sent = [event.to_dict() for event in events]
    for event in sent:
        EVENT.validate_python(event)
    return sent


def text_of(events):
    return "".join(event["delta"] for event in events if event["type"] == "response.output_text.delta")


def output_for(response, text):
    return [{"type": "function_call_output", "call_id": response.output[-1].call_id, "output": text}]


def test_a_response_goes_on_in_its_thread_and_an_older_one_branches_into_another(ann, bob, model_server):
    model_server.expect("Of Peru?").send("Lima").finish()
    first = ask(ann, [said("Be exact.", "developer"), said("Of Peru?")], instructions="Be terse.")
    Response.model_validate(first.http_response.json())
    previous = {"previous_response_id": first.parse().id}
    second, branch = (model_server.expect(text).send("There").finish() for text in ("Of Mali?", "Of Chad?"))
    threads = [ask(ann, text, **previous).headers["X-Thread-Id"] for text in ("Of Mali?", "Of Chad?")]
    assert threads[0] == first.headers["X-Thread-Id"] != threads[1]
    assert (heard(second), heard(branch)) == (
        ["Of Peru?", "Lima", "Of Mali?"],
        ["Of Peru?", "Lima", "Of Chad?"],
    )
    system = branch.request["messages"][0]["content"]
    assert ("Be exact." in system, "Be terse." in system) == (True, False)
    assert client_of(ann).responses.retrieve(first.parse().id) == first.parse()
    with pytest.raises(openai.NotFoundError):
        ask(bob, "Mine now", **previous)


def test_a_response_with_calls_stays_as_it_was_whatever_results_follow(ann, model_server):
    model_server.expect("In Oslo?").send("Let me see.").call("weather", {"city": "Oslo"}).finish()
    events = checked(ask(ann, "In Oslo?", tools=TOOLS, stream=True).parse())
    first = Response.model_validate(events[-1]["response"])
    assert [item.type for item in first.output] == ["message", "function_call"]
    with pytest.raises(openai.BadRequestError, match="has no result"):
        ask(ann, "Well?", previous_response_id=first.id)
    for weather in ("sleet", "sun"):
        reply = model_server.expect("In Oslo?").send("So it is.").finish()
        then = ask(ann, output_for(first, weather), previous_response_id=first.id).parse()
        assert (then.output_text, heard(reply)) == ("So it is.", ["In Oslo?", "Let me see.", weather])
    assert checked(client_of(ann).responses.retrieve(first.id, stream=True)) == events


def test_a_stream_resumes_from_any_event_with_the_same_events(ann, model_server):
    model_server.expect("Count").send("On").send("e,  two\n").send("三" * 20).finish("length")
    events = checked(ask(ann, "Count", stream=True).parse())
    assert [event["sequence_number"] for event in events] == list(range(len(events)))
    assert (text_of(events), events[-1]["type"]) == ("One,  two\n" + "三" * 20, "response.incomplete")
    responses = client_of(ann).responses
    for after in (0, 5, len(events) - 1):
        rest = responses.retrieve(events[0]["response"]["id"], stream=True, starting_after=after)
        assert checked(rest) == events[after + 1 :]


def test_a_stream_with_a_format_holds_only_json_that_fits_or_fails(ann, model_server):
    text = {"format": {"type": "json_schema", "name": "city", "schema": CITY}}
    for answer in ("In Oslo, I think.", '{"city": "Oslo"}', "No, no.", "Still no."):
        model_server.expect("").send(answer).finish()
    fitting, failed = (checked(ask(ann, "Shape it", text=text, stream=True).parse()) for _ in range(2))
    assert json.loads(text_of(fitting)) == {"city": "Oslo"}
    assert (text_of(failed), failed[-1]["type"], failed[-1]["response"]["output"]) == (
        "",
        "response.failed",
        [],
    )


def test_a_background_response_is_cancelled_and_deleted_by_its_sender_alone(ann, bob, model_server):
    reply = model_server.expect("Go on").send("So far ")
    made, responses = ask(ann, "Go on", background=True), client_of(ann).responses
    id = made.parse().id
    stream = responses.retrieve(id, stream=True)
    next(event for event in stream if event.type == "response.output_text.delta")
    assert (responses.retrieve(id).status, responses.retrieve(id).output_text) == ("in_progress", "So far ")
    for action in ("retrieve", "cancel", "delete"):
        with pytest.raises(openai.NotFoundError):
            getattr(client_of(bob).responses, action)(id)
    assert responses.cancel(id).status == checked(stream)[-1]["response"]["status"] == "cancelled"
    reply.wait_closed()
    responses.delete(id)
    with pytest.raises(openai.NotFoundError):
        responses.retrieve(id)
    assert made.headers["X-Thread-Id"] not in [thread["id"] for thread in ann.get("threads/")["results"]]


def test_a_question_ends_a_stream_which_goes_on_once_it_is_answered(ann, model_server):
    model_server.expect("Ask me").call("ask_user", {"question": "Which one?"}).finish()
    made, events = ask(ann, "Ask me", stream=True), []
    with pytest.raises(openai.APIError, match="Which one"):
        events.extend(made.parse())
    rest = client_of(ann).responses.retrieve(events[0].response.id, stream=True, starting_after=1)
    thread = f"threads/{made.headers['X-Thread-Id']}/"
    model_server.expect("Ask me").send("That one, then.").finish()
    ann.post(f"{thread}answer/", question=ann.get(thread)["question"]["id"], text="That")
    assert text_of(checked(rest)) == "That one, then."


def test_a_response_that_is_not_stored_cannot_be_named(ann):
    id = ask(ann, "Hi", store=False).parse().id
    with pytest.raises(openai.NotFoundError):
        client_of(ann).responses.retrieve(id)


@pytest.mark.parametrize(
    ("options", "param"),
    [
        ({"background": True, "store": False}, "store"),
        ({"tools": [{"type": "web_search"}]}, "tools"),
        ({"conversation": "conv_1"}, "conversation"),
        ({"input": [{"type": "item_reference", "id": "msg_1"}]}, "input"),
        ({"input": [{"type": "function_call_output", "call_id": "unknown", "output": "4"}]}, "input"),
        ({"input": [said("Only rules", "system")]}, "input"),
    ],
)
def test_what_cannot_be_done_is_refused_by_name(ann, options, param):
    with pytest.raises(openai.BadRequestError) as refusal:
        ask(ann, **{"input": "Hi"} | options)
    assert refusal.value.param == param


def test_streams_and_waiting_calls_outlive_a_kill_and_the_pruning_of_the_log(own_site, model_server):
    user = own_site.start().create_user()
    for _ in range(2):
        model_server.expect("Hold on").call("weather", {"city": "Oslo"}).finish()
    waiting, abandoned = (ask(user, "Hold on", tools=TOOLS) for _ in range(2))
    model_server.expect("Outlive").send("Before the ki")
    events = []
    with ask(user, "Outlive", stream=True, background=True).parse() as stream:
        while text_of(events) != "Before the":
            events += checked([next(stream)])
    own_site.kill()
    model_server.expect("was cut off").send("ll, and after.").finish()
    own_site.start()

    id, responses = events[0]["response"]["id"], client_of(user).responses
    events += checked(responses.retrieve(id, stream=True, starting_after=events[-1]["sequence_number"]))
    assert (text_of(events), events[-1]["type"]) == ("Before the kill, and after.", "response.completed")
    pruned = own_site.run(
        "shell", "--no-imports", "-c", _AN_HOUR_LATER.format(abandoned.headers["X-Thread-Id"])
    )
    assert pruned.stdout.split() == ["0", "1"], pruned.stderr
    assert checked(responses.retrieve(id, stream=True)) == events
    for first in (waiting, abandoned):
        assert responses.retrieve(first.parse().id) == first.parse()
        reply = model_server.expect("Hold on").send("Cold").finish()
        then = ask(user, output_for(first.parse(), "sleet"), previous_response_id=first.parse().id)
        assert heard(reply) == ["Hold on", "sleet"]
        assert (then.headers["X-Thread-Id"] == first.headers["X-Thread-Id"]) == (first is waiting)
