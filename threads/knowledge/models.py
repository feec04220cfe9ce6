from typing import Self

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from threads.knowledge.embedding import configured_model
from threads.models.ids import new_id

NAME_LENGTH = 300
BLOCK_PASSAGES = 64


class Stage(models.TextChoices):
    ARRIVING = "arriving", _("being stored")
    WAITING = "waiting", _("waiting to be read")
    SCANNED = "scanned", _("waiting for OCR")
    READ = "read", _("read")
    FAILED = "failed", _("failed")


class Status(models.TextChoices):
    """What a client sees of the stage and the vectors."""

    INDEXING = "indexing", _("indexing")
    READY = "ready", _("ready")
    FAILED = "failed", _("failed")


class DocumentQuerySet(models.QuerySet["Document"]):
    def listed(self) -> Self:
        return self.exclude(stage=Stage.ARRIVING)

    def without_vectors(self) -> Self:
        if not (model := configured_model()):
            return self.filter(stage="")
        # Two ranges of the index, where "not equal" would read every row.
        return self.filter(
            models.Q(stage=Stage.READ, embedded_with__lt=model)
            | models.Q(stage=Stage.READ, embedded_with__gt=model)
        )

    def with_status(self, status: str) -> Self:
        if status == Status.FAILED:
            return self.filter(stage=Stage.FAILED)
        ready = models.Q(stage=Stage.READ)
        if model := configured_model():
            ready &= models.Q(embedded_with=model) | ~models.Q(embedding_fault="")
        return (
            self.filter(ready) if status == Status.READY else self.exclude(ready).exclude(stage=Stage.FAILED)
        )


class Document(models.Model):
    """A project's file, or an attachment that has been searched. One that is neither is due for removal."""

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    project = models.ForeignKey(
        "threads.Project",
        models.SET_NULL,
        null=True,
        related_name="documents",
        verbose_name=_("project"),
        db_index=False,
    )
    attachment = models.OneToOneField("threads.Attachment", models.SET_NULL, null=True, related_name="+")
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", verbose_name=_("added by")
    )
    name = models.CharField(_("name"), max_length=NAME_LENGTH, help_text=_("With its folders."))
    archive = models.CharField(_("from the zip"), max_length=NAME_LENGTH, blank=True)
    size = models.BigIntegerField(_("size"))
    digest = models.CharField(max_length=64, blank=True)
    file = models.FileField(upload_to="projects/%Y/%m/", blank=True)
    replaces = models.UUIDField(null=True, help_text=_("The file that goes once this one has been read."))
    created_at = models.DateTimeField(_("added"), default=timezone.now)

    stage = models.CharField(_("stage"), max_length=10, choices=Stage, default=Stage.ARRIVING)
    media_type = models.CharField(max_length=100, blank=True, help_text=_("Told from its content."))
    note = models.TextField(_("note"), blank=True)
    passages = models.PositiveIntegerField(_("passages"), default=0)
    unpacked = models.PositiveIntegerField(
        default=0, help_text=_("Of a zip: how many of its files are done.")
    )
    embedded_with = models.CharField(_("embedding model"), max_length=300, blank=True)
    embedding_fault = models.TextField(_("why it has no vectors"), blank=True)
    claim = models.UUIDField(null=True, help_text=_("Only its holder may store what it has read."))
    busy_until = models.DateTimeField(default=timezone.now)

    objects = DocumentQuerySet.as_manager()

    class Meta:
        verbose_name = _("project file")
        verbose_name_plural = _("project files")
        indexes = [
            models.Index(fields=["stage", "embedded_with"], name="documents_with_work"),
            models.Index(fields=["project", "attachment", "name"], name="documents_by_name"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def status(self) -> Status:
        """Vectors that can't be had keep no file from being ready. `full_note` says why it lacks them."""
        if self.stage != Stage.READ:
            return Status.FAILED if self.stage == Stage.FAILED else Status.INDEXING
        is_done = self.embedding_fault or configured_model() in ("", self.embedded_with)
        return Status.READY if is_done else Status.INDEXING

    @property
    def full_note(self) -> str:
        lacks_vectors = configured_model() not in ("", self.embedded_with)
        return f"{self.note} {self.embedding_fault * lacks_vectors}".strip()


class Block(models.Model):
    """A run of a document's passages, with their index. It is what one transaction stores."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="blocks", db_index=False)
    number = models.PositiveIntegerField()
    last_page = models.PositiveIntegerField(null=True)
    embedded_with = models.CharField(max_length=300, blank=True)
    passages = models.JSONField(help_text=_("Each is a page, a table's heading and a text."))
    terms = models.BinaryField(help_text=_("How often each passage has each word."))
    vectors = models.BinaryField(default=b"", help_text=_("For each passage, a row of signed bytes."))

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["document", "number"], name="one_block_per_number")]

    def __str__(self) -> str:
        return f"{self.document_id}/{self.number}"
