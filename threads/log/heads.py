"""How far each thread has come. The tick asks this about every open thread, so it goes around the ORM.

The ids go in as one value and the heads come out as one: SQLite's driver gives up the interpreter's lock
for each row, and on a busy server would wait to get it back each time.
"""

from collections.abc import Iterable

import orjson
from django.db import connection

STATEMENTS = {
    "sqlite": """
        SELECT json_group_object(asked.value, json_array(seq, generation))
        FROM json_each(%s) AS asked CROSS JOIN threads_thread AS thread
        WHERE thread.id = replace(asked.value, '-', '') AND deleted_at IS NULL
    """,
    "postgresql": """
        SELECT coalesce(json_object_agg(id, json_build_array(seq, generation))::text, '{}')
        FROM threads_thread
        WHERE id = ANY(ARRAY(SELECT json_array_elements_text(%s::json)::uuid)) AND deleted_at IS NULL
    """,
}


def read_heads(thread_ids: Iterable[str]) -> dict[str, tuple[int, int]]:
    """The seq and the generation of each of these threads that still exists."""
    with connection.cursor() as cursor:
        cursor.execute(STATEMENTS[connection.vendor], [orjson.dumps(list(thread_ids)).decode()])
        (heads,) = cursor.fetchone()
    return {id: (seq, generation) for id, (seq, generation) in orjson.loads(heads).items()}
