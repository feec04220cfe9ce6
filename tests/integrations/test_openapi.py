import hypothesis
import pytest
import schemathesis
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema
from hypothesis import strategies
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from threads.api.openapi.views import document

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
# Elsewhere only reads are tried: a webhook makes the server call an address, and a token may be revoked.
WRITTEN = ("/api/v1/threads/", "/api/v1/projects/", "/api/v1/attachments/", "/v1/")


def test_the_description_is_valid_and_made_without_warnings():
    GENERATOR_STATS.reset()
    document.cache_clear()
    validate_schema(document())
    assert not GENERATOR_STATS
    prompting = document()["paths"]["/api/v1/threads/{thread_id}/messages/"]["post"]
    assert [parameter["name"] for parameter in prompting["parameters"]] == ["thread_id", "wait"]
    assert prompting["responses"].keys() == {"200", "2XX", "4XX", "5XX"}


@pytest.fixture
def real(bob):
    """Values that name something, without which nearly every answer would be a 404."""
    thread = bob.new_thread()
    answer = bob.post(f"threads/{thread}/messages/?wait=20", text="Hello")["answer"]["id"]
    project = bob.post("projects/", name="Plans")["id"]
    return {
        "thread_id": thread,
        "project_id": project,
        "message": answer,
        "model": "default",
        "name": "default",
    }


def test_generated_requests_get_no_server_error_and_the_described_answers(site, bob, real):
    schema = schemathesis.openapi.from_dict(site.fetch("/api/v1/openapi.json").json())
    operations = [
        operation
        for operation in (result.ok() for result in schema.get_all_operations())
        if not operation.path.endswith("/events/")
        and (operation.method == "get" or operation.path.startswith(WRITTEN))
    ]
    succeeded = set()
    # Deleting comes last, and the deepest paths first, so that the others find their thread.
    for operation in sorted(operations, key=lambda one: (one.method == "delete", -len(one.path))):

        @hypothesis.settings(
            max_examples=4,
            derandomize=True,
            database=None,
            deadline=None,
            phases=[hypothesis.Phase.generate],
            suppress_health_check=list(hypothesis.HealthCheck),
        )
        @hypothesis.given(
            strategies.one_of([operation.as_strategy(mode) for mode in schemathesis.GenerationMode])
        )
        def attempt(case):
            for given in (case.path_parameters, case.body):
                if isinstance(given, dict):
                    given.update({key: real[key] for key in given.keys() & real.keys()})
            if case.call_and_validate(site.url, headers=bob.headers, checks=CHECKS).status_code < 300:
                succeeded.add(case.operation.label)

        attempt()
    assert len(succeeded) > len(operations) / 2
