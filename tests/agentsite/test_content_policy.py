import pytest
from django.http import HttpResponse, JsonResponse

from agentsite.content_policy import content_policy
from threads import pages


@pytest.mark.parametrize("path", ["/accounts/login/", "/admin/login/", "/nothing-here"])
def test_every_page_has_the_policy(site, path):
    policy = site.fetch(path).headers["Content-Security-Policy"]
    assert "default-src 'none'; script-src 'self'; style-src 'self';" in policy
    assert "unsafe" not in policy


def test_a_response_keeps_a_policy_of_its_own_and_data_gets_none(rf):
    def policy_of(response):
        return content_policy(lambda request: response)(rf.get("/")).get("Content-Security-Policy")

    assert policy_of(HttpResponse()) == pages.content_policy()
    assert policy_of(HttpResponse(headers={"Content-Security-Policy": "sandbox"})) == "sandbox"
    assert policy_of(JsonResponse({})) is None
