"""How each provider spells the same things."""

import json


def data(event):
    return f"data: {json.dumps(event)}\n\n"


class OpenAI:
    provider, key_header = "openai", "Authorization"
    overflow = "This model's maximum context length is 8192 tokens."

    def delta(self, finish=None, **delta):
        return data({"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]})

    def text(self, text):
        return self.delta(content=text)

    def thought(self, text):
        return self.delta(reasoning_content=text)

    def nothing(self):
        return data({"choices": []})

    def call(self, id, name, arguments):
        function = {"name": name, "arguments": json.dumps(arguments)}
        return self.delta(tool_calls=[{"index": 0, "id": id, "function": function}])

    def stop(self, reason="end_turn"):
        return self.delta({"end_turn": "stop", "max_tokens": "length", "refusal": "content_filter"}[reason])

    def end(self, reason="end_turn"):
        counts = {"prompt_tokens": 7, "completion_tokens": 3, "prompt_tokens_details": {"cached_tokens": 5}}
        usage = data({"choices": [], "usage": counts})
        return self.stop(reason) + usage + "data: [DONE]\n\n"

    def facts(self):
        return {"data": [{"id": "m", "max_model_len": 9000}, {"id": "other"}]}


class Responses(OpenAI):
    provider = "openai-responses"
    overflow = "Your input exceeds the context window of this model."

    def event(self, type, **fields):
        return f"event: response.{type}\n" + data({"type": f"response.{type}", **fields})

    def item(self, **item):
        return self.event("output_item.done", item=item)

    def text(self, text):
        return self.event("output_text.delta", delta=text)

    def thought(self, text):
        return self.event("reasoning_summary_text.delta", delta=text)

    def nothing(self):
        return self.event("in_progress", response={"error": None})

    def call(self, id, name, arguments):
        return self.item(
            type="function_call", id=f"fc_{id}", call_id=id, name=name, arguments=json.dumps(arguments)
        )

    def stop(self):
        return self.event("output_text.done")

    def end(self, reason="end_turn"):
        cause = {"max_tokens": "max_output_tokens", "refusal": "content_filter"}.get(reason)
        status = "incomplete" if cause else "completed"
        usage = {"input_tokens": 7, "output_tokens": 3, "input_tokens_details": {"cached_tokens": 5}}
        details = {"reason": cause} if cause else None
        return self.event(status, response={"status": status, "incomplete_details": details, "usage": usage})


class Anthropic:
    provider, key_header = "anthropic", "Authorization"
    overflow = "prompt is too long: 210000 tokens > 200000 maximum"

    def event(self, type, **fields):
        return f"event: {type}\n" + data({"type": type, **fields})

    def block(self, **block):
        return self.event("content_block_start", index=0, content_block=block)

    def delta(self, **delta):
        return self.event("content_block_delta", index=0, delta=delta)

    def text(self, text):
        return self.delta(type="text_delta", text=text)

    def thought(self, text):
        return self.delta(type="thinking_delta", thinking=text)

    def nothing(self):
        return self.event("ping")

    def call(self, id, name, arguments):
        text = json.dumps(arguments)
        pieces = (self.delta(type="input_json_delta", partial_json=piece) for piece in (text[:3], text[3:]))
        return self.block(type="tool_use", id=id, name=name, input={}) + "".join(pieces)

    def stop(self, reason="end_turn"):
        usage = {"input_tokens": 2, "cache_read_input_tokens": 5, "output_tokens": 3}
        return self.event("message_delta", delta={"stop_reason": reason}, usage=usage)

    def end(self, reason="end_turn"):
        return self.stop(reason) + self.event("message_stop")

    def facts(self):
        thinking = {"supported": True, "types": {"adaptive": {"supported": True}}}
        model = {
            "id": "m",
            "max_input_tokens": 9000,
            "max_tokens": 8000,
            "capabilities": {"thinking": thinking},
        }
        return {**model, "data": [model, {"id": "other"}], "has_more": False}


class Gemini:
    provider, key_header = "gemini", "x-goog-api-key"
    overflow = "The input token count (1200000) exceeds the maximum number of tokens allowed (1048576)."

    def part(self, **part):
        return data({"candidates": [{"content": {"role": "model", "parts": [part]}}]})

    def text(self, text):
        return self.part(text=text)

    def thought(self, text):
        return self.part(text=text, thought=True)

    def nothing(self):
        return data({"candidates": []})

    def call(self, id, name, arguments):
        return self.part(functionCall={"id": id, "name": name, "args": arguments})

    def stop(self, reason="end_turn"):
        reason = {"end_turn": "STOP", "max_tokens": "MAX_TOKENS", "refusal": "SAFETY"}[reason]
        usage = {
            "promptTokenCount": 7,
            "candidatesTokenCount": 2,
            "thoughtsTokenCount": 1,
            "cachedContentTokenCount": 5,
        }
        return data({"candidates": [{"finishReason": reason}], "usageMetadata": usage})

    end = stop

    def facts(self):
        methods = {"m": "generateContent", "other": "generateContent", "embedder": "embedContent"}
        models = [{"name": f"models/{n}", "supportedGenerationMethods": [m]} for n, m in methods.items()]
        return {"inputTokenLimit": 9000, "models": models}
