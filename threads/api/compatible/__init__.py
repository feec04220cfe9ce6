"""OpenAI's Chat Completions protocol, under `/v1/`, with agents for models."""
