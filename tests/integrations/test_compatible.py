import json

import openai
import pytest

from tests.support.client import PATIENCE


def client_of(user):
    return openai.OpenAI(base_url=f"http://127.0.0.1:{user.port}/v1", api_key=user.token, timeout=PATIENCE)


def said(text, role="user"):
    return {"role": role, "content": text}


def chat(user, text, *, before=(), **options):
    options = {"model": "default", "messages": [*before, said(text)]} | options
    return client_of(user).chat.completions.with_raw_response.create(**options)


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
        {"tools": [{"type": "function", "function": {"name": "f"}}]},
        {"response_format": {"type": "json_object"}},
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
