"""A site that is in use gets the tools for code, the web and sleeping only once an admin turns them on.

A new site has no agent yet: its default one is made after the migrations, and has them.
"""

from contextlib import suppress
from importlib import import_module

from django.apps.registry import Apps
from django.db import migrations, transaction
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from sessions_core.tools import registered
from threads.conf import conf

NEW_TOOLS = ("run_python", "read_page", "search_web", "wait")


def own_tools(database: str) -> set[str]:
    """A site's own tool of one of these names must go on working. If it can't be told, it is denied."""
    for module in conf.AGENTSITE_TOOL_MODULES:
        with suppress(Exception), transaction.atomic(database):
            import_module(module)
    return set(registered())


def deny(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    database = schema_editor.connection.alias
    agents = apps.get_model("threads", "Agent").objects.using(database)
    if not agents.exists() and not apps.get_model("threads", "Thread").objects.using(database).exists():
        return
    agents.get_or_create(name="default", defaults={"title": "Assistant"})
    own = own_tools(database)
    denied = {name: "deny" for name in NEW_TOOLS if name not in own}
    for agent in agents.all():
        agents.filter(pk=agent.pk).update(tools=denied | agent.tools)


class Migration(migrations.Migration):
    dependencies = [("threads", "0029_time_zones")]

    operations = [migrations.RunPython(deny, migrations.RunPython.noop)]
