from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from threads.search.indexing import written_text
from threads.search.terms import Field, terms_of
from threads.users import number_of

BATCH = 100


def index_stored_threads(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    entry = apps.get_model("threads", "SearchEntry")
    threads = apps.get_model("threads", "Thread").objects.filter(parent=None).order_by("active_at")
    for thread in threads.iterator():
        beginner = thread.members.order_by("id").values_list("user_id", flat=True).first()
        shelf = 0 if beginner is None else number_of(beginner)
        terms = terms_of(shelf, Field.TITLE, thread.title)
        entries = [entry(source=thread.id, thread=thread, shelf=shelf, terms=terms)]
        finished = thread.messages.exclude(status="streaming").order_by("id")
        for id, parts in finished.values_list("id", "parts").iterator(BATCH):
            terms = terms_of(shelf, Field.MESSAGE, written_text(parts))
            entries.append(entry(source=id, thread=thread, message_id=id, shelf=shelf, terms=terms))
        entry.objects.bulk_create(entries, BATCH, ignore_conflicts=True)


class Migration(migrations.Migration):
    dependencies = [("threads", "0003_search")]

    operations = [migrations.RunPython(index_stored_threads, migrations.RunPython.noop)]
