"""Has the tick visit each project that holds a thread whose owners have all left it."""

from datetime import timedelta

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import Exists, F, OuterRef
from django.utils import timezone


def unsettle(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    owners_inside = apps.get_model("threads", "Member").objects.filter(
        thread=OuterRef("id"),
        direct_role="owner",
        thread__project__members__user=F("user"),
    )
    threads = apps.get_model("threads", "Thread").objects.filter(project__isnull=False, parent=None)
    stranded = threads.filter(~Exists(owners_inside)).values("project_id")
    projects = apps.get_model("threads", "Project").objects.filter(id__in=stranded)
    projects.update(unsettled_since=timezone.now() - timedelta(hours=1))


class Migration(migrations.Migration):
    dependencies = [("threads", "0020_trash")]
    operations = [migrations.RunPython(unsettle, migrations.RunPython.noop)]
