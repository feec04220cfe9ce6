from types import SimpleNamespace

import pytest

from sessions_core.agent import window
from sessions_core.agent.images import MOST_BYTES, ResultImages, first_shown
from sessions_core.model import AssistantSays, Image, Request, UserSays
from sessions_core.ports import REQUEST_FILE_BYTES


def step(name):
    files = [{"id": name, "name": name, "kind": "image"}]
    return AssistantSays("", [], [{"id": name, "content": "Drawn.", "files": files}])


async def shown(conversation, sizes, context_tokens=None):
    async def load_images(ids):
        return {id: Image("image/jpeg", bytes(sizes[id])) for id in ids if id in sizes}

    model = SimpleNamespace(name="m", context_tokens=context_tokens)
    return await ResultImages(model, SimpleNamespace(load_images=load_images)).added_to(conversation)


def test_the_oldest_images_go_five_at_a_time():
    assert [first_shown(count, 10) for count in (0, 10, 11, 15, 16)] == [0, 0, 5, 5, 10]


@pytest.mark.parametrize(
    ("sizes", "in_the_prompt", "context_tokens"),
    [
        ({"b": 1}, 0, None),
        ({"a": 1, "b": MOST_BYTES}, 0, None),
        ({"a": 1, "b": 1}, REQUEST_FILE_BYTES - 1, None),
        ({"a": 1, "b": 1}, 0, 8_000),
    ],
)
async def test_an_image_that_is_missing_or_has_no_room_is_named(sizes, in_the_prompt, context_tokens):
    prompt = UserSays("Draw", [Image("image/jpeg", bytes(in_the_prompt))])
    _, old, new = await shown([prompt, step("a"), step("b")], sizes, context_tokens)
    assert (old.images, [image.name for image in new.images]) == ((), ["b"])
    assert old.results[0]["content"].endswith('you don\'t: "a".]')


async def test_a_turn_that_outgrows_the_window_keeps_only_its_latest_images():
    request = Request("", await shown([step("a"), step("b")], {"a": 1, "b": 1}))
    assert window.estimate(request) > 2 * window.IMAGE_TOKENS
    assert [len(said.images) for said in window.without_old_results(request).conversation] == [0, 1]
