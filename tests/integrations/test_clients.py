"""The real clients, each with a tool loop and a schema. They are imported late, since that takes seconds."""

import asyncio
import json
import socket

import openai
import pytest
from pydantic import BaseModel

from tests.integrations.programs import base_url, client_of, heard, said

QUESTION = "How is the weather in Oslo?"
FORECAST = {"city": "Oslo", "sky": "sleet"}

both_apis = pytest.mark.parametrize("api", ["chat", "responses"])
both_ways = pytest.mark.parametrize("stream", [False, True], ids=["whole", "streamed"])


class Place(BaseModel):
    city: str


class Forecast(BaseModel):
    city: str
    sky: str


def weather(city: str) -> str:
    """The weather in a city."""
    return f"sleet in {city}"


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch):
    looked_up, resolve = set(), socket.getaddrinfo

    def resolve_loopback(host, *arguments, **options):
        looked_up.add(host := host.decode() if isinstance(host, bytes) else host)
        if host != "127.0.0.1":
            raise socket.gaierror(host)
        return resolve(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", resolve_loopback)
    monkeypatch.setenv("LANGSMITH_TRACING", "false")
    yield
    assert looked_up <= {"127.0.0.1"}


@pytest.fixture
def last_step(model_server, ann):
    """The model calls `weather`, and the test scripts what it says next. All of that is one thread."""
    before = {thread["id"] for thread in ann.get("threads/")["results"]}
    model_server.expect(QUESTION).call("weather", {"city": "Oslo"}).finish()
    yield (last := model_server.expect(QUESTION))
    assert heard(last) == [QUESTION, "sleet in Oslo"]
    assert len({thread["id"] for thread in ann.get("threads/")["results"]} - before) == 1


@pytest.fixture
def forecast(last_step):
    yield last_step.send(json.dumps(FORECAST)).finish()
    assert "sky" in json.dumps(last_step.request)


@both_ways
def test_the_sdk_with_chat_completions(ann, forecast, stream):
    completions, messages = client_of(ann).chat.completions, [said(QUESTION)]
    tools = [openai.pydantic_function_tool(Place, name="weather")]
    options = {"model": "default", "messages": messages, "tools": tools, "response_format": Forecast}

    def ask():
        if not stream:
            return completions.parse(**options).choices[0].message
        with completions.stream(**options) as events:
            return events.get_final_completion().choices[0].message

    [call] = (asking := ask()).tool_calls
    result = weather(call.function.parsed_arguments.city)
    messages += [asking, said(result, "tool") | {"tool_call_id": call.id}]
    assert ask().parsed == Forecast(**FORECAST)


@both_ways
def test_the_sdk_with_responses(ann, forecast, stream):
    responses = client_of(ann).responses
    tools = [openai.pydantic_function_tool(Place, name="weather")]

    def ask(**options):
        options |= {"model": "default", "tools": tools, "text_format": Forecast}
        if not stream:
            return responses.parse(**options)
        with responses.stream(**options) as events:
            return events.get_final_response()

    [call] = (asking := ask(input=QUESTION)).output
    result = {
        "type": "function_call_output",
        "call_id": call.call_id,
        "output": weather(call.parsed_arguments.city),
    }
    assert ask(input=[result], previous_response_id=asking.id).output_parsed == Forecast(**FORECAST)


@both_apis
@both_ways
def test_langchain(ann, forecast, api, stream):
    from langchain.agents import create_agent
    from langchain.agents.structured_output import ProviderStrategy
    from langchain_openai import ChatOpenAI

    model = ChatOpenAI(
        model="default",
        base_url=base_url(ann),
        api_key=ann.token,
        use_responses_api=api == "responses",
        streaming=stream,
    )
    agent = create_agent(model, [weather], response_format=ProviderStrategy(Forecast))
    assert agent.invoke({"messages": [said(QUESTION)]})["structured_response"] == Forecast(**FORECAST)


@both_apis
@both_ways
@pytest.mark.parametrize("output", ["tool", "native"])
def test_pydantic_ai(ann, last_step, api, stream, output):
    from pydantic_ai import Agent, NativeOutput
    from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
    from pydantic_ai.providers.openai import OpenAIProvider

    if output == "tool":
        last_step.call("final_result", FORECAST).finish()
    else:
        last_step.send(json.dumps(FORECAST)).finish()

    async def run():
        provider = OpenAIProvider(base_url=base_url(ann), api_key=ann.token)
        model = (OpenAIChatModel if api == "chat" else OpenAIResponsesModel)("default", provider=provider)
        output_type = Forecast if output == "tool" else NativeOutput(Forecast)
        async with Agent(model, tools=[weather], output_type=output_type) as agent:
            if not stream:
                return (await agent.run(QUESTION)).output
            async with agent.run_stream(QUESTION) as result:
                return await result.get_output()

    assert asyncio.run(run()) == Forecast(**FORECAST)


@pytest.fixture
def llm_model(ann, api, tmp_path, monkeypatch):
    import llm

    described = {
        "model_id": "agentsite",
        "model_name": "default",
        "api_base": base_url(ann),
        "api_key_name": "agentsite",
        "supports_tools": True,
        "supports_schema": True,
        "responses": api == "responses",
    }
    (tmp_path / "extra-openai-models.yaml").write_text(json.dumps([described]))
    monkeypatch.setenv("LLM_USER_PATH", str(tmp_path))
    return llm.get_model("agentsite")


@both_apis
@both_ways
def test_llm_with_a_tool(ann, llm_model, last_step, stream):
    last_step.send("Sleet.").finish()
    assert llm_model.chain(QUESTION, tools=[weather], stream=stream, key=ann.token).text() == "Sleet."


@both_apis
@both_ways
def test_llm_with_a_schema(ann, llm_model, model_server, stream):
    """Apart from the tool loop, since `llm` sends a chain's schema with its first request only."""
    model_server.expect(QUESTION).send(f"```json\n{json.dumps(FORECAST)}\n```").finish()
    answer = llm_model.prompt(QUESTION, schema=Forecast, stream=stream, key=ann.token)
    assert json.loads(answer.text()) == FORECAST
