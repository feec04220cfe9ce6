"""The API described in OpenAPI. Only `views` is imported before somebody asks for the description."""
