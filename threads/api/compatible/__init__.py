"""OpenAI's protocols, under `/v1/`, with agents and offered models for models."""
