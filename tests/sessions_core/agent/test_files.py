from dataclasses import replace
from types import SimpleNamespace

import pytest

from sessions_core.agent import files
from sessions_core.agent.context import conversation
from sessions_core.model import ModelError
from sessions_core.ports import Entry, File

MODEL = SimpleNamespace(name="small", context_tokens=1000)
PROMPT = Entry("1", "user", [], files=[File("long.txt", "é" * 5000), File("short.txt", "Whole")])


def test_a_long_file_is_cut_to_the_room_that_short_ones_leave():
    [said] = conversation([files.fitted(PROMPT, MODEL)])
    assert said.text.count("é") == 1047
    assert f'"long.txt". {files.CUT}' in said.text
    assert '"short.txt".\n<file>\nWhole\n</file>' in said.text


def test_a_file_beyond_the_window_is_named_with_how_much_fits():
    with pytest.raises(ModelError, match=r"“long\.txt” is too long for small, .* 1,047 of its 5,000"):
        files.require_fit(PROMPT, MODEL)


def test_an_agent_that_runs_code_gets_the_head_of_a_long_table_and_other_files_whole():
    rows = "day,n\n" * 20_000
    sent = [File("Sales.CSV", rows), File("short.csv", rows[:600]), File("notes.txt", rows)]
    table, *others = files.left_to_code(replace(PROMPT, files=sent)).files
    assert (table.text, table.note, others) == (rows[:4_000], files.COMPUTED, sent[1:])
