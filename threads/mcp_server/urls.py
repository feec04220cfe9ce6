from django.urls import path

from threads.mcp_server.views import McpEndpoint

pages = [
    path("mcp/", McpEndpoint.as_view(), name="mcp"),
    path("mcp", McpEndpoint.as_view()),  # A redirect would drop the body.
]
