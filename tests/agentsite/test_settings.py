import os
import stat
from pathlib import Path
from unittest import mock

import pytest
from django.core.exceptions import ImproperlyConfigured

from agentsite.settings import data_folder
from agentsite.settings.environment import VARIABLES, load_dotenv
from threads.conf import DEFAULTS


def read(name, text):
    return next(variable for variable in VARIABLES if variable.name == name).read({name: text})


def shown_default(variable):
    default = DEFAULTS.get(variable.name, variable.default)
    return f"`{'on' if default is True else default}`" if default and not isinstance(default, Path) else ""


def test_the_manual_lists_exactly_the_declared_variables():
    manual = (Path(__file__).parents[2] / "docs/settings.md").read_text()
    rows = [f"| `{v.name}` | {shown_default(v)} | {v.meaning} |" for v in VARIABLES]
    assert [line for line in manual.splitlines() if line.startswith("| `")][: len(rows)] == rows


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("OPENAI_BASE_URL", " http://localhost:11434/v1/ ", "http://localhost:11434/v1"),
        ("AGENTSITE_URL", "HTTPS://Example.com:443/Chat/", "https://example.com/Chat"),
        ("AGENTSITE_URL", "http://[::1]:8080", "http://[::1]:8080"),
        ("AGENTSITE_USER_LIMITS", "OFF", False),
        ("AGENTSITE_DRAIN_SECONDS", "0", 0),
        ("AGENTSITE_DRAIN_SECONDS", "", 8),
        ("AGENTSITE_CONTEXT_TOKENS", "", None),
        ("OPENAI_API_KEY", "$ecret", "$ecret"),
    ],
)
def test_a_value_is_read_as_it_was_meant(name, text, value):
    assert read(name, text) == value


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("AGENTSITE_URL", "example.com"),
        ("AGENTSITE_URL", "https://example.com:port"),
        ("AGENTSITE_URL", "https://ann:hunter2@example.com"),
        ("OPENAI_BASE_URL", "localhost:11434"),
        ("OPENAI_BASE_URL", "http://[::1"),
        ("DATABASE_URL", "mysql://ann:hunter2@db/chat"),
        ("DATABASE_URL", "postgres://ann:hunter2@db:port/chat"),
        ("DATABASE_URL", "hunter2"),
        ("REDIS_URL", "http://:hunter2@cache"),
        ("AGENTSITE_DRAIN_SECONDS", "nan"),
        ("AGENTSITE_DRAIN_SECONDS", "-1"),
        ("AGENTSITE_CONTEXT_TOKENS", "8k"),
        ("AGENTSITE_USER_LIMITS", "maybe"),
        ("AGENTSITE_LOG_LEVEL", "loud"),
    ],
)
def test_a_mistake_names_its_variable_and_no_password(name, text):
    with pytest.raises(ImproperlyConfigured, match=f"^{name} must") as raised:
        read(name, text)
    assert "hunter2" not in str(raised.value)


def test_dotenv_takes_a_bom_crlf_quotes_and_export_and_yields_to_the_environment(tmp_path):
    path = tmp_path / ".env"
    path.write_bytes(b"\xef\xbb\xbfA=1\r\n# note\r\n  export B=\"two words\" \r\nC='x#y'\r\nD=file\r\n")
    with mock.patch.dict(os.environ, {"D": "shell"}):
        load_dotenv(path)
        assert [os.environ[name] for name in "ABCD"] == ["1", "two words", "x#y", "shell"]


def test_the_secret_key_is_made_once_and_is_private(tmp_path):
    key = data_folder.secret_key(tmp_path)
    assert len(key) >= 50
    assert data_folder.secret_key(tmp_path) == key
    assert stat.S_IMODE((tmp_path / "secret_key").stat().st_mode) == 0o600


def test_makemessages_has_one_folder_for_all_strings_and_it_is_in_the_data_folder(settings):
    assert [settings.AGENTSITE_DATA_DIR / "locale"] == settings.LOCALE_PATHS
