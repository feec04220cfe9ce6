import subprocess
import sys

import pytest

from sessions_core.providers import ModelSpec


@pytest.mark.parametrize("text", ["", " ", "local", "local:"])
def test_nothing_means_the_default_local_model(text):
    assert ModelSpec.parse(text).is_default_local


@pytest.mark.parametrize("text", ["openai:llama3:8b", "local:/models/a.gguf", "local:owner/repo/a.gguf"])
def test_a_name_is_kept_as_written(text):
    spec = ModelSpec.parse(text)
    assert (str(spec), spec.is_default_local) == (text, False)


@pytest.mark.parametrize("text", ["gpt-4", "llama3:8b", "openai:", "local:owner/repo"])
def test_a_mistyped_model_says_what_to_write(text):
    with pytest.raises(ValueError, match="Write"):
        ModelSpec.parse(text)


def test_printing_a_spec_shows_no_secret():
    assert "secret" not in repr(ModelSpec("openai", "m", "http://ann:secret@localhost", "secret"))


def test_importing_the_package_imports_no_sdk():
    heavy = "{'openai', 'anthropic', 'google.genai', 'httpx2', 'numpy', 'huggingface_hub', 'xllamacpp'}"
    code = f"import sys, sessions_core.providers; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
