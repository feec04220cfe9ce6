import pytest
from django.contrib.auth.models import Permission
from django.core.files.uploadedfile import SimpleUploadedFile

from threads.actions.prompts import prompt
from threads.actions.summaries import store_summary
from threads.attachments.actions import upload
from threads.models import Rating, Reading, Thread

ADMIN = "/admin/threads/"


@pytest.fixture
def pages(team):
    """Each page that shows the thread's words, with the entry that it leaves."""
    answer = team.ask("Secret prompt", "Secret answer")
    summary = store_summary(team.thread.id, answer.id, "Secret summary", "model")
    rating = Rating.objects.create(thread=team.thread, message=answer, user=team.owner.user, thumb="up")
    Thread.objects.update(title="")
    return {
        f"thread/{team.thread.id}/change/": "transcript",
        f"thread/{team.thread.id}/export.md": "export",
        "summary/": "summary",
        f"summary/{summary.id}/change/": "summary",
        "rating/": "rating",
        f"rating/{rating.id}/change/": "rating",
    }


def as_staff(client, user):
    """With every permission but the one to read."""
    user.is_staff = True
    user.save()
    user.user_permissions.set(Permission.objects.exclude(codename="read_others_threads"))
    client.force_login(user)


def test_no_other_permission_shows_or_finds_a_word(team, pages, client):
    as_staff(client, team.outsider.user)
    near = [page.replace("change", tail) for page in pages for tail in ("delete", "history")]
    for page in {*pages, *near, "thread/", "thread/sessions/"}:
        assert "Secret" not in client.get(ADMIN + page).text, page
    assert client.get(f"{ADMIN}thread/", {"q": "secret"}).context["cl"].result_count == 0
    assert not Reading.objects.exists()


def test_each_read_is_logged(team, pages, admin_client):
    for page in pages:
        assert "Secret" in admin_client.get(ADMIN + page).text
    admin_client.get(f"{ADMIN}thread/", {"q": "secret"})
    assert list(Reading.objects.order_by("id").values_list("username", "kind", "thread_id", "words")) == [
        *(("admin", kind, team.thread.id, "") for kind in pages.values()),
        ("admin", "search", None, "secret"),
    ]


def test_a_member_reads_without_the_permission_or_an_entry(team, pages, client):
    as_staff(client, team.viewer.user)
    assert "Secret answer" in client.get(f"{ADMIN}thread/{team.thread.id}/change/").text
    assert not Reading.objects.exists()


def test_the_log_cannot_be_changed_and_outlives_its_reader(team, pages, admin_client, admin_user):
    admin_client.get(f"{ADMIN}summary/")
    entry = Reading.objects.get()
    for tail in ("add/", f"{entry.id}/change/", f"{entry.id}/delete/"):
        assert admin_client.post(f"{ADMIN}reading/{tail}", {"post": "yes"}).status_code == 403
    for words, count in (("admin", 1), (team.thread.id, 1), ("ann", 0)):
        assert admin_client.get(f"{ADMIN}reading/", {"q": words}).context["cl"].result_count == count
    admin_user.delete()
    assert Reading.objects.get().username == "admin"


def test_a_transcript_lists_files_and_fetching_one_is_a_read(team, admin_client, client, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    file = upload(team.owner.user, SimpleUploadedFile("notes.txt", b"Secret notes"))
    prompt(team.thread.id, team.owner.user, "See this", attachments=[str(file.id)])
    address = f"{ADMIN}thread/{team.thread.id}/files/{file.id}/"
    page = admin_client.get(f"{ADMIN}thread/{team.thread.id}/change/").text
    assert ("notes.txt" in page, address in page) == (True, True)
    download = admin_client.get(address)
    assert (download.content, download["Content-Disposition"][:10]) == (b"Secret notes", "attachment")
    assert Reading.objects.filter(kind="export").count() == 1
    as_staff(client, team.outsider.user)
    assert client.get(address).status_code == 403


def test_an_untitled_thread_is_named_by_its_date(team, pages, admin_client):
    name = f"Untitled thread of {team.thread.created_at:%Y-%m-%d %H:%M}"
    for page in ("thread/", "summary/", "rating/"):
        assert name in admin_client.get(ADMIN + page).text
