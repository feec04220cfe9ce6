from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("threads", "0026_departures"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="searchentry",
            index=models.Index(
                condition=models.Q(("source", models.F("thread"))), fields=["shelf"], name="entry_shelves"
            ),
        ),
    ]
