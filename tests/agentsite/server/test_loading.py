import gc
import json

import pytest

from agentsite.server.garbage_collection import long_lived_imports

ONLY_WHEN_NEEDED = {
    *("openai", "anthropic", "google.genai", "aiohttp", "httpx2", "pydantic", "mcp", "acp"),
    *("mcp_types", "starlette", "threads.mcp_server.protocol"),
    *("numpy", "gguf", "huggingface_hub", "xllamacpp"),
    *("PIL", "pypdfium2", "lxml", "openpyxl", "onnxruntime", "Stemmer"),
    *("channels_redis", "redis", "drf_spectacular", "jsonschema", "fido2", "qrcode", "jwt"),
}

LOAD_THE_SERVER = """
import json, sys
from django.core.management import call_command
import agentsite.management.commands.serve, agentsite.asgi, agentsite.server.daphne_server
call_command("check")
print(json.dumps(list(sys.modules)))
"""


def test_the_server_loads_without_the_libraries_that_only_some_requests_need(site):
    done = site.run("shell", "--no-imports", "-c", LOAD_THE_SERVER)
    assert done.returncode == 0, done.stderr
    loaded = set(json.loads(done.stdout.splitlines()[-1]))
    assert {"agentsite.urls", "threads.api.urls", "threads.admin", "threads.mcp_server.urls"} <= loaded
    assert loaded & ONLY_WHEN_NEEDED == set()


def test_the_collector_works_again_after_an_import_that_fails(monkeypatch):
    monkeypatch.setattr(gc, "freeze", lambda: None)
    with pytest.raises(ImportError), long_lived_imports():
        raise ImportError
    assert gc.isenabled()
