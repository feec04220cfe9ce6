from django.apps.registry import Apps
from django.conf import settings
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

WORDS = "threads_search_vector(terms)"
ERA = "(ARRAY[id >> 13])"


def mark_who_began(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    key = apps.get_model(settings.AUTH_USER_MODEL)._meta.pk
    if not isinstance(key, models.IntegerField):
        return  # Such a site has no threads yet, and PostgreSQL wouldn't compare its keys with shelves.
    titles = apps.get_model("threads", "SearchEntry").objects
    on_their_shelf = titles.filter(source=models.OuterRef("thread_id"), shelf=models.OuterRef("user_id"))
    apps.get_model("threads", "Member").objects.filter(models.Exists(on_their_shelf)).update(began=True)


def add_eras(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    # The function's high cost would have each lookup start a parallel worker, which takes 10 ms.
    _index(editor, f"{WORDS}, {ERA}", "PARALLEL RESTRICTED")


def remove_eras(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    _index(editor, WORDS, "PARALLEL SAFE")


def _index(editor: BaseDatabaseSchemaEditor, columns: str, parallel: str) -> None:
    if editor.connection.vendor == "postgresql":
        editor.execute(f"ALTER FUNCTION threads_search_vector {parallel}")
        editor.execute("DROP INDEX threads_search")
        editor.execute(
            f"CREATE INDEX threads_search ON threads_searchentry USING gin ({columns})"
            " WITH (gin_pending_list_limit = 256)"
        )


class Migration(migrations.Migration):
    dependencies = [("threads", "0013_imports")]

    operations = [
        migrations.AddField(
            model_name="member",
            name="began",
            field=models.BooleanField(
                default=False, help_text="They began the thread, so the search index has it on their shelf."
            ),
        ),
        migrations.AddIndex(
            model_name="member",
            index=models.Index(
                condition=models.Q(pinned=True), fields=["user", "-active_at"], name="member_pinned"
            ),
        ),
        migrations.AddIndex(
            model_name="member",
            index=models.Index(
                condition=models.Q(began=False), fields=["user", "thread", "began"], name="member_joined"
            ),
        ),
        migrations.AddIndex(
            model_name="member",
            index=models.Index(
                condition=models.Q(archived=True), fields=["user", "-active_at"], name="member_archived"
            ),
        ),
        migrations.RunPython(add_eras, remove_eras),
        migrations.RunPython(mark_who_began, migrations.RunPython.noop),
    ]
