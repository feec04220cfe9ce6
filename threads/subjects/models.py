from copy import copy
from typing import Self
from uuid import UUID

from django.contrib.contenttypes.models import ContentType
from django.db import models
from django.utils.translation import gettext_lazy as _

from threads.models import Thread
from threads.models.prepared import Prepared

_place = Prepared(lambda id: Thread.objects.filter(id=id).values_list("parent", "subject"))


def key_of(obj: models.Model) -> str:
    """A primary key as text, alike whether the object holds it as `7` or as `"7"`."""
    field, twin = obj._meta.pk, copy(obj)
    twin.pk = field.to_python(obj.pk)
    return field.value_to_string(twin)


class SubjectQuerySet(models.QuerySet["Subject"]):
    def about(self, obj: models.Model, database: str) -> Self:
        return self.filter(kind=ContentType.objects.get_for_model(obj), key=key_of(obj), database=database)

    def kept(self) -> Self:
        return self.filter(models.Exists(Thread.objects.kept().filter(id=models.OuterRef("thread"))))

    def of_thread(self, thread_id: UUID) -> "Subject | None":
        """A subagent's thread has its parent's subject."""
        parent_id, subject_id = _place.first(thread_id) or (None, None)
        if parent_id:
            return self.of_thread(parent_id)
        return self.filter(pk=subject_id).first() if subject_id else None


class Subject(models.Model):
    """Which object a thread is about."""

    thread = models.OneToOneField(Thread, models.CASCADE, primary_key=True, related_name="subject")
    kind = models.ForeignKey(ContentType, models.CASCADE, related_name="+", db_index=False)
    key = models.TextField()
    database = models.CharField(max_length=100)
    current = models.BooleanField(
        default=True, help_text=_("False once the thread was deleted and another took its place.")
    )

    objects = SubjectQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        verbose_name = _("subject")
        verbose_name_plural = _("subjects")
        indexes = [models.Index(fields=["kind", "key"], name="subject_object")]
        constraints = [
            models.UniqueConstraint(
                fields=["kind", "key", "database"],
                condition=models.Q(current=True),
                name="one_thread_per_object",
            )
        ]

    def __str__(self) -> str:
        """Never the object's own text: the admin shows this to staff who may not see the object."""
        return f"{self.kind.name} {self.key}"

    @property
    def model(self) -> type[models.Model] | None:
        """None while its app isn't installed."""
        return ContentType.objects.get_for_id(self.kind_id).model_class()

    def find(self) -> models.Model | None:
        """The object, even if its default manager hides it."""
        if (model := self.model) is None:
            return None
        return model._base_manager.using(self.database).filter(pk=model._meta.pk.to_python(self.key)).first()
