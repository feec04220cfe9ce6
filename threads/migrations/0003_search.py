import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

ADD = "INSERT INTO threads_search (rowid, terms) VALUES (new.id, new.terms);"
REMOVE = "INSERT INTO threads_search (threads_search, rowid, terms) VALUES ('delete', old.id, old.terms);"

CREATE = {
    "sqlite": [
        "CREATE VIRTUAL TABLE threads_search USING fts5(terms, content=threads_searchentry, content_rowid=id,"
        " detail=none, columnsize=0, tokenize=\"ascii tokenchars '_'\")",
        f"CREATE TRIGGER threads_search_insert AFTER INSERT ON threads_searchentry BEGIN {ADD} END",
        f"CREATE TRIGGER threads_search_delete AFTER DELETE ON threads_searchentry BEGIN {REMOVE} END",
        "CREATE TRIGGER threads_search_update AFTER UPDATE ON threads_searchentry"
        f" WHEN old.terms != new.terms BEGIN {REMOVE} {ADD} END",
    ],
    "postgresql": [
        # Its cost keeps the planner from ever preferring to compute it for each row.
        "CREATE FUNCTION threads_search_vector(terms text) RETURNS tsvector"
        " LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE COST 1000"
        " AS $$ BEGIN RETURN array_to_tsvector(string_to_array(terms, ' ')); END $$",
        # Every search reads the whole pending list, and now and then a write merges it.
        "CREATE INDEX threads_search ON threads_searchentry USING gin (threads_search_vector(terms))"
        " WITH (gin_pending_list_limit = 256)",
    ],
}
DROP = {
    "sqlite": [
        *(f"DROP TRIGGER threads_search_{event}" for event in ("insert", "delete", "update")),
        "DROP TABLE threads_search",
    ],
    "postgresql": ["DROP INDEX threads_search", "DROP FUNCTION threads_search_vector"],
}


def create_index(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in CREATE[editor.connection.vendor]:
        editor.execute(statement)


def drop_index(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in DROP[editor.connection.vendor]:
        editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [
        ("threads", "0002_agents_and_projects"),
    ]

    operations = [
        migrations.AddField(
            model_name="project",
            name="unsettled_since",
            field=models.DateTimeField(
                blank=True, help_text="When its members changed, until every thread has followed.", null=True
            ),
        ),
        migrations.CreateModel(
            name="SearchEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "source",
                    models.UUIDField(help_text="The message's id, or for a title the thread's.", unique=True),
                ),
                (
                    "shelf",
                    models.BigIntegerField(
                        help_text="The part of the index that holds the thread. It never changes."
                    ),
                ),
                ("terms", models.TextField(blank=True)),
                (
                    "message",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="threads.message",
                    ),
                ),
                (
                    "thread",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="threads.thread"
                    ),
                ),
            ],
        ),
        migrations.RunPython(create_index, drop_index),
    ]
