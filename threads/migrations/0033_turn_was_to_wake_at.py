from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("threads", "0032_unattended_work")]

    operations = [
        migrations.AddField(
            model_name="turn",
            name="was_to_wake_at",
            field=models.DateTimeField(
                blank=True, help_text="Until when it was to sleep, if a prompt ended it first.", null=True
            ),
        ),
    ]
