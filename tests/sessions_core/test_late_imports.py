import ast
import asyncio
import gc
import importlib
import sys
from uuid import uuid4

import pytest

from sessions_core.late_imports import import_alone, import_in_thread


@pytest.fixture
def module(tmp_path, monkeypatch):
    """Writes a module, and returns its name."""
    monkeypatch.syspath_prepend(tmp_path)
    names = []

    def write(source):
        names.append(name := f"late_{uuid4().hex}")
        (tmp_path / f"{name}.py").write_text(source)
        importlib.invalidate_caches()
        return name

    yield write
    for name in names:
        sys.modules.pop(name, None)


async def test_a_module_that_parses_source_loads_whatever_a_collection_would_run(module):
    def parse_too(phase, info):
        ast.parse("another + thread")

    name = module("import ast\nstatements = len(ast.parse('a = b + 1\\n' * 5_000).body)")
    gc.callbacks.append(parse_too)
    try:
        assert (await import_in_thread(name)).statements == 5_000
    finally:
        gc.callbacks.remove(parse_too)


async def test_the_end_of_one_import_does_not_expose_another(module):
    names = [
        module(f"import gc, time\ntime.sleep({wait})\ncollects = gc.isenabled()") for wait in (0.02, 0.1)
    ]
    assert [one.collects for one in await asyncio.gather(*map(import_in_thread, names))] == [False, False]
    assert gc.isenabled()


def test_after_a_failure_garbage_is_collected_and_the_import_is_tried_again(module, tmp_path):
    name = module(f"text = open({str(tmp_path / 'needed')!r}).close() or 'loaded'")
    with pytest.raises(FileNotFoundError):
        import_alone(name)
    assert gc.isenabled()
    (tmp_path / "needed").touch()
    assert import_alone(name).text == "loaded"


def test_a_host_that_turned_the_collector_off_keeps_it_off(module):
    gc.disable()
    try:
        import_alone(module(""))
        assert not gc.isenabled()
    finally:
        gc.enable()
