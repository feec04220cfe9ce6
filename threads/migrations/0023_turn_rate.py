from django.db import migrations


class Migration(migrations.Migration):
    """A model's new name. Its table stays as it is."""

    dependencies = [("threads", "0022_open_versions_and_whole_entries")]

    operations = [
        migrations.AlterModelTable("pace", "threads_pace"),
        migrations.RenameModel("Pace", "TurnRate"),
    ]
