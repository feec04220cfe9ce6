"""What the tests of OpenAI's protocols share."""

import openai

from tests.support.client import PATIENCE

CITY = {
    "type": "object",
    "properties": {"city": {"type": "string"}},
    "required": ["city"],
    "additionalProperties": False,
}
WEATHER = {"name": "weather", "description": "The weather in a city.", "parameters": CITY}


def base_url(user):
    return f"http://127.0.0.1:{user.port}/v1"


def client_of(user):
    return openai.OpenAI(base_url=base_url(user), api_key=user.token, timeout=PATIENCE)


def said(text, role="user"):
    return {"role": role, "content": text}


def heard(reply):
    """The texts that the model was sent, after the system message."""
    return [message["content"] for message in reply.request["messages"][1:] if message.get("content")]
