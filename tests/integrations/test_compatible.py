import base64
import io
import json

import openai
import pytest
from PIL import Image

from tests.integrations.programs import CITY, WEATHER, client_of, heard, said

TOOLS = [{"type": "function", "function": WEATHER}]
FORMAT = {"type": "json_schema", "json_schema": {"name": "city", "schema": CITY}}


def chat(user, text, *, before=(), **options):
    options = {"model": "default", "messages": [*before, said(text)]} | options
    return client_of(user).chat.completions.with_raw_response.create(**options)


def called(id):
    call = {"id": id, "type": "function", "function": {"name": "weather", "arguments": '{"city": "Oslo"}'}}
    return {"role": "assistant", "content": None, "tool_calls": [call]}


def result(id, content):
    return said(content, "tool") | {"tool_call_id": id}


def counted(reply):
    usage = {"prompt_tokens": 11, "completion_tokens": 3, "prompt_tokens_details": {"cached_tokens": 8}}
    return reply.raw(f"data: {json.dumps({'choices': [], 'usage': usage})}\n\n")


def test_models_are_the_agents_that_the_caller_may_use(ann, bob):
    assert {"default", "guarded"} <= {model.id for model in client_of(ann).models.list()}
    assert "guarded" not in [model.id for model in client_of(bob).models.list()]
    assert client_of(ann).models.retrieve("guarded").id == "guarded"
    with pytest.raises(openai.NotFoundError) as refusal:
        chat(bob, "Hi", model="guarded")
    assert refusal.value.code == "model_not_found"
    with pytest.raises(openai.AuthenticationError) as refusal:
        client_of(ann).with_options(api_key="wrong").models.list()
    assert refusal.value.type == "authentication_error"


def test_a_call_is_a_thread_with_its_history_and_a_header_continues_it(ann, bob, model_server):
    first = counted(model_server.expect("And of Peru?").think("Hm").send("Lima")).finish("length")
    history = [
        said("Be terse.", "system"),
        said([{"type": "text", "text": "Of Chad?"}]),
        said("N", "assistant"),
    ]
    response = chat(ann, "And of Peru?", before=history)
    choice, usage = response.parse().choices[0], response.parse().usage
    assert (choice.message.content, choice.finish_reason) == ("Lima", "length")
    assert (usage.prompt_tokens, usage.completion_tokens, usage.total_tokens) == (11, 3, 14)
    assert usage.prompt_tokens_details.cached_tokens == 8
    system, *rest = [message["content"] for message in first.request["messages"]]
    assert "Be terse.\n\nToday is " in system
    assert rest == ["Of Chad?", "N", "And of Peru?"]

    header = {"X-Thread-Id": response.headers["X-Thread-Id"]}
    second = model_server.expect("And of Mali?").send("Bamako").finish()
    chat(ann, "And of Mali?", before=[said("Not stored again")], extra_headers=header)
    assert second.request["messages"][0]["content"] == system
    texts = [message["text"] for message in ann.messages(header["X-Thread-Id"])]
    assert texts == [*rest, "Lima", "And of Mali?", "Bamako"]
    with pytest.raises(openai.NotFoundError):
        chat(bob, "Mine now", extra_headers=header)


def test_a_stream_passes_on_text_as_it_comes_across_the_agents_steps(ann, model_server):
    first = model_server.expect("Stream it").send("One")
    stream = chat(ann, "Stream it", stream=True, stream_options={"include_usage": True}).parse()
    assert next(stream).choices[0].delta.role == "assistant"
    assert next(stream).choices[0].delta.content == "One"
    first.send(" two")
    assert next(stream).choices[0].delta.content == " two"
    counted(model_server.expect("Stream it").think("Hm").send(" three")).finish()
    counted(first.call("update_plan", {"entries": []})).finish()
    *pieces, end, totals = stream
    assert "".join(chunk.choices[0].delta.content for chunk in pieces) == " three"
    assert (end.choices[0].finish_reason, totals.usage.total_tokens) == ("stop", 28)


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("code", ["model_failed", "needs_person"])
def test_a_turn_without_an_answer_is_an_error_and_is_not_repeated(ann, model_server, stream, code):
    reply = model_server.expect("Go wrong")
    if code == "model_failed":
        reply.fail(400, "Which one?")
    else:
        reply.call("ask_user", {"question": "Which one?"}).finish()
    with pytest.raises(openai.APIError, match="Which one") as error:
        list(chat(ann, "Go wrong", stream=stream).parse())
    assert error.value.code == code


def test_a_busy_thread_refuses_a_call_and_a_stopped_answer_is_an_error(ann, model_server):
    model_server.expect("Never end").send("So")
    response = chat(ann, "Never end", stream=True)
    thread = response.headers["X-Thread-Id"]
    with pytest.raises(openai.ConflictError):
        client_of(ann).with_options(max_retries=0).chat.completions.create(
            model="guarded", messages=[said("Me too")], extra_headers={"X-Thread-Id": thread}
        )
    assert ann.get(f"threads/{thread}/")["agent"] == "default"
    ann.post(f"threads/{thread}/cancel/")
    with pytest.raises(openai.APIError, match="stopped"):
        list(response.parse())


@pytest.mark.parametrize(
    "options",
    [
        {"n": 2},
        {"tools": [{"type": "function", "function": {"name": "two words"}}]},
        {"tools": TOOLS * 2},
        {"response_format": {"type": "json_schema"}},
        {"response_format": {"type": "json_schema", "json_schema": {"schema": {"type": "town"}}}},
        {"messages": [said("Hi"), said("4", "tool") | {"tool_call_id": "unknown"}]},
        {"messages": [said("4", "tool") | {"tool_call_id": "unknown"}]},
        {"messages": [said("Hi"), called("unanswered"), said("So?")]},
        {"messages": [said([{"type": "image_url", "image_url": {"url": "http://127.0.0.1/a.png"}}])]},
        {"messages": [said([{"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}])]},
        {"messages": []},
        {"messages": [said("Hi"), said(" ")]},
        {"messages": [said("Hi"), said("Ho", "assistant")]},
        {"messages": [said("Hi"), said("4", "tool"), said("So?")]},
        {"messages": [said([{"type": "image_url", "image_url": {"url": "data:,"}}])]},
    ],
)
def test_what_is_not_supported_is_refused_by_name_and_stores_nothing(bob, options):
    threads = bob.get("threads/")
    with pytest.raises(openai.BadRequestError) as refusal:
        chat(bob, "Hi", **options)
    assert [refusal.value.param] == list(options)
    assert [thread["id"] for thread in bob.get("threads/")["results"]] == [
        t["id"] for t in threads["results"]
    ]


def test_parallel_calls_stream_and_their_results_go_on_in_the_same_thread(ann, model_server):
    counted(
        model_server.expect("Two cities").call("weather", {"city": "Oslo"}).call("weather", {"city": "Rome"})
    ).finish()
    response = chat(ann, "Two cities", tools=TOOLS, stream=True)
    chunks = [chunk.choices[0] for chunk in response.parse()]
    calls = [call for chunk in chunks for call in chunk.delta.tool_calls or ()]
    assert [json.loads(call.function.arguments)["city"] for call in calls] == ["Oslo", "Rome"]
    assert ([call.index for call in calls], chunks[-1].finish_reason) == ([0, 1], "tool_calls")

    asked = {"role": "assistant", "tool_calls": [call.model_dump() for call in calls]}
    messages = [said("Two cities"), asked, result(calls[1].id, "sun"), result(calls[0].id, "sleet")]
    second = counted(model_server.expect("Two cities").call("weather", {"city": "Lima"})).finish()
    then = chat(ann, "", messages=messages, tools=TOOLS, tool_choice="required")
    assert then.headers["X-Thread-Id"] == response.headers["X-Thread-Id"]
    assert (heard(second), second.request["tool_choice"]) == (["Two cities", "sleet", "sun"], "required")
    assert then.parse().usage.total_tokens == 14

    again = model_server.expect("Two cities").send("Rome").finish()
    repeated = chat(ann, "", messages=messages, tools=TOOLS)
    assert repeated.headers["X-Thread-Id"] != response.headers["X-Thread-Id"]
    assert (repeated.parse().choices[0].message.content, heard(again)) == ("Rome", heard(second))


def test_a_client_that_has_changed_its_history_gets_that_history(ann, model_server):
    model_server.expect("As it was").call("weather", {"city": "Oslo"}).finish()
    message = chat(ann, "As it was", tools=TOOLS).parse().choices[0].message
    second = model_server.expect("As it is").send("Cold").finish()
    chat(ann, "", messages=[said("As it is"), message, result(message.tool_calls[0].id, "sleet")])
    assert heard(second) == ["As it is", "sleet"]


def test_calls_from_elsewhere_are_history_even_where_their_ids_repeat(ann, model_server):
    reply = model_server.expect("From elsewhere").send("Cold").finish()
    steps = [called("call_0"), result("call_0", "sleet"), called("call_0"), result("call_0", "snow")]
    chat(ann, "", messages=[said("From elsewhere"), *steps], tools=TOOLS)
    assert heard(reply) == ["From elsewhere", "sleet", "snow"]
    assert len({message.get("tool_call_id") for message in reply.request["messages"]} - {None}) == 2


def test_a_named_thread_takes_results_or_a_prompt_in_their_place(ann, bob, model_server):
    model_server.expect("By header").call("weather", {"city": "Oslo"}).finish()
    response = chat(ann, "By header", tools=TOOLS)
    options = {"extra_headers": {"X-Thread-Id": response.headers["X-Thread-Id"]}, "tools": TOOLS}
    results = [result(response.parse().choices[0].message.tool_calls[0].id, "sleet")]
    with pytest.raises(openai.NotFoundError):
        chat(bob, "", messages=results, **options)
    second = model_server.expect("By header").call("weather", {"city": "Rome"}).finish()
    chat(ann, "", messages=results, **options)
    assert heard(second) == ["By header", "sleet"]
    assert chat(ann, "Never mind", **options).parse().choices[0].finish_reason == "stop"


@pytest.mark.parametrize("stream", [False, True])
def test_only_json_that_fits_the_format_is_ever_sent(ann, model_server, stream):
    def ask(received):
        answer = chat(ann, "Fit it", response_format=FORMAT, stream=stream).parse()
        for each in answer if stream else [answer]:
            received.append((each.choices[0].delta if stream else each.choices[0].message).content or "")

    for text in ('{"town": 1}', '{"city": "Oslo"}', "No", "Still no"):
        model_server.expect("").send(text).finish()
    ask(fitting := [])
    assert json.loads("".join(fitting)) == {"city": "Oslo"}
    with pytest.raises(openai.APIError, match="schema"):
        ask(misfit := [])
    assert not any(misfit)


def test_images_and_sampling_reach_the_model_and_what_does_not_is_named(ann, model_server):
    Image.new("RGB", (8, 8), "red").save(picture := io.BytesIO(), "PNG")
    url = f"data:image/png;base64,{base64.b64encode(picture.getvalue()).decode()}"
    content = [{"type": "text", "text": "Which colour?"}, {"type": "image_url", "image_url": {"url": url}}]
    sampling = {"temperature": 0, "top_p": 0.5, "seed": 7, "stop": ["."], "presence_penalty": 1}
    strict = [{"type": "function", "function": WEATHER | {"strict": True}}]
    reply = model_server.expect("Which colour?").send("Red").finish()
    response = chat(
        ann, "", messages=[said(content) | {"name": "Ann"}], logit_bias={"1": 5}, tools=strict, **sampling
    )
    assert sampling.items() <= reply.request.items()
    assert "image_url" in [part["type"] for part in heard(reply)[0]]
    assert response.headers["X-Ignored-Fields"] == "logit_bias, messages.name, tools.function.strict"


def test_a_plain_chat_is_answered_whatever_comes_along_and_is_told_what_had_no_effect(bob, model_server):
    unusable = {"max_tokens": -1, "stop": [*"abcde"], "temperature": 3, "tool_choice": "required"}
    before = [said("Cold?"), called("lost") | {"content": "Let me see.", "function_call": {"name": "f"}}]
    reply = model_server.expect("Come along").send("Yes").finish()
    response = chat(bob, "Come along", before=before, top_p=0.5, **unusable)
    assert (heard(reply), reply.request["top_p"]) == (["Cold?", "Let me see.", "Come along"], 0.5)
    named = response.headers["X-Ignored-Fields"].split(", ")
    assert set(named) == {*unusable, "messages.tool_calls", "messages.function_call"}
    with pytest.raises(openai.BadRequestError) as refusal:
        chat(bob, "Hi", tools=TOOLS, tool_choice={"type": "function", "function": {"name": "other"}})
    assert refusal.value.param == "tool_choice"


def test_a_bare_model_gets_only_what_the_client_sent(bob, model_server):
    assert "openai:scripted" in [model.id for model in client_of(bob).models.list()]
    assert client_of(bob).models.retrieve("openai:scripted").id == "openai:scripted"
    memory = bob.post("memories/", text="Keeps bees")
    bare, agent = (model_server.expect("Who am I?").send("You").finish() for _ in range(2))
    for name in ("openai:scripted", "default"):
        chat(bob, "Who am I?", before=[said("Be terse.", "system")], model=name, tools=TOOLS)
    bob.delete(f"memories/{memory['id']}/")
    assert bare.request["messages"][0]["content"].startswith("Be terse.\n\nToday is ")
    assert [tool["function"]["name"] for tool in bare.request["tools"]] == ["weather"]
    assert "Keeps bees" in agent.request["messages"][0]["content"]
    names = {tool["function"]["name"] for tool in agent.request["tools"]}
    assert names & {"weather", "search_threads", "wait"} == {"weather", "search_threads"}


def test_a_thread_is_listed_but_in_the_sidebar_only_when_asked_for(bob):
    hidden = chat(bob, "Hi").headers["X-Thread-Id"]
    shown = chat(bob, "Hi", extra_headers={"X-Sidebar": "true"}).headers["X-Thread-Id"]
    assert {hidden, shown} <= {thread["id"] for thread in bob.get("threads/")["results"]}
    assert {hidden, shown} & {thread["id"] for thread in bob.get("threads/?archived=false")["results"]} == {
        shown
    }
