"""`agentsite-threads` is the same code as `agentsite`, without the site and the heavy libraries."""

import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from sessions_core import extras
from sessions_core.model import ModelError, Request
from sessions_core.providers import DEFAULT_LOCAL_MODEL, ModelSpec, Providers

ROOT = Path(__file__).parents[2]
FULL, LIGHT = (
    tomllib.loads((folder / "pyproject.toml").read_text())["project"]
    for folder in (ROOT, ROOT / "packages/agentsite-threads")
)
ONLY_FOR_THE_SITE = {"daphne", "django-allauth", "django-environ", "servestatic", "twisted", "uvloop"}


def test_the_light_install_with_its_extras_needs_all_that_the_full_one_does_but_the_sites_own():
    full = [*FULL["dependencies"], *FULL["optional-dependencies"]["cluster"]]
    light = {
        *LIGHT["dependencies"],
        *(line for extra in LIGHT["optional-dependencies"].values() for line in extra),
    }
    assert light == {line for line in full if Requirement(line).name not in ONLY_FOR_THE_SITE}


@pytest.mark.parametrize("field", ["version", "requires-python", "license"])
def test_both_distributions_say_the_same_of_themselves(field):
    assert LIGHT[field] == FULL[field]


def test_an_extra_looks_for_the_libraries_that_it_installs():
    known = [extra for extra in vars(extras).values() if isinstance(extra, extras.Extra)]
    assert known
    for extra in known:
        assert extra.is_installed
        sharing = {module for other in known if other.name == extra.name for module in other.modules}
        assert len(sharing) == len(LIGHT["optional-dependencies"][extra.name])


async def test_the_local_model_without_its_engine_names_the_command_and_downloads_nothing(
    monkeypatch, tmp_path, caplog
):
    monkeypatch.setitem(sys.modules, "xllamacpp", None)
    providers, spec = Providers(tmp_path), ModelSpec("local", DEFAULT_LOCAL_MODEL)
    command = 'pip install "./packages/agentsite-threads[local]"'

    await providers.warm(spec)
    assert command in caplog.text
    with pytest.raises(ModelError) as refusal:
        await anext(providers.get(spec).stream(Request("", [])))
    assert command in refusal.value.detail
    assert list(tmp_path.iterdir()) == []
