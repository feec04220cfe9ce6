import pytest

from agentsite.server.request_bodies import BLOCK_BYTES
from tests.support.client import fetch
from tests.support.files import upload


@pytest.fixture(scope="module")
def ann(site):
    return site.create_user()


@pytest.mark.parametrize(
    ("path", "megabytes", "credential", "status", "said"),
    [
        ("attachments/", 51, {}, 413, "at most 50 MB"),
        ("threads/", 5, {}, 413, "at most 4,194,304 bytes"),
        ("attachments/", 40, {}, 401, "Sign in"),
        ("attachments/", 40, {"Authorization": "Bearer wrong"}, 401, "Sign in"),
        ("attachments/", 40, {"Cookie": "sessionid=wrong"}, 401, "Sign in"),
    ],
)
def test_a_large_request_is_refused_before_its_body_is_sent(site, path, megabytes, credential, status, said):
    headers = credential | {"Content-Length": str(megabytes * 2**20)}
    refusal = fetch(site.port, f"/api/v1/{path}", "POST", None, headers)
    assert refusal.status == status
    assert said in refusal.json()["detail"]


def test_a_body_of_unknown_length_is_refused_once_it_passes_the_limit(ann):
    assert fetch(ann.port, "/accounts/login/", "POST", iter([b"x" * 2**20] * 6), ann.headers).status == 413


def test_a_large_file_arrives_and_comes_back_whole(ann):
    data = bytes(range(256)) * 30_000
    shape = upload(ann, "large.bin", data).json()
    assert ann.request("GET", f"attachments/{shape['id']}/").body == data


def test_a_large_body_is_read_from_its_file_and_daphne_queues_none_of_it(patient):
    sizes = fetch(patient, "/api/v1/attachments/", "POST", b"x" * BLOCK_BYTES * 20).json()
    assert sizes == [BLOCK_BYTES] * 20 + [0]
