"""The heavy libraries that the light install, `agentsite-threads`, leaves to its extras."""

from dataclasses import dataclass
from importlib.util import find_spec


@dataclass(frozen=True, slots=True)
class Extra:
    name: str
    purpose: str
    modules: tuple[str, ...]

    @property
    def is_installed(self) -> bool:
        """Imports nothing, so it is cheap to ask."""
        return all(find_spec(module) for module in self.modules)

    @property
    def advice(self) -> str:
        # By path: on PyPI the name would find nothing, or a stranger's package.
        return (
            f"{self.purpose} is not installed. In a clone of agentsite, run: "
            f'pip install "./packages/agentsite-threads[{self.name}]"'
        )


LOCAL = Extra("local", "The local model's engine", ("xllamacpp", "gguf", "huggingface_hub", "tqdm"))
EMBEDDING = Extra(
    "local", "The embedding model's engine", ("onnxruntime", "tokenizers", "py3langid", "huggingface_hub")
)
CODE = Extra("code", "The sandbox for Python", ("landlock", "pyseccomp", "pandas", "matplotlib", "docx"))
