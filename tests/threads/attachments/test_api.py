import pytest
from django.conf import global_settings
from django.core.files.storage import FileSystemStorage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from openpyxl import Workbook

from tests.support.files import picture, saved
from threads.actions.forks import carry_attachments
from threads.actions.threads import create_thread
from threads.attachments import actions as uploads
from threads.attachments import storing
from threads.attachments.models import Attachment
from threads.models import Message


@pytest.fixture(autouse=True)
def stored(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    return lambda: [path for path in tmp_path.rglob("*") if path.is_file()]


def upload(team, name="notes.txt", data=b"Notes"):
    return team.editor.client.post(
        f"/api/v1/{team.path}attachments/", {"file": SimpleUploadedFile(name, data)}
    )


def send(person, team, **fields):
    return person.send("POST", f"{team.path}messages/", {"text": "Look"} | fields)


def test_a_file_is_its_authors_until_it_is_sent_and_then_the_members(team):
    shape = upload(team).json()
    path, people = f"attachments/{shape['id']}/", [team.editor, team.viewer, team.outsider, team.anonymous]
    assert [person.send("GET", path).status_code for person in people] == [200, 404, 404, 401]
    assert send(team.owner, team, attachments=[shape["id"]]).status_code == 400
    assert send(team.editor, team, attachments=[shape["id"]]).json()["message"]["attachments"] == [shape]
    assert [person.send("GET", path).status_code for person in people] == [200, 200, 404, 401]
    assert team.editor.send("DELETE", path).status_code == 409
    team.owner.send("DELETE", f"{team.path}members/editor/")
    assert team.editor.send("GET", path).status_code == 404


@pytest.mark.parametrize(
    ("name", "data", "media_type", "disposition"),
    [
        ("a.png", b"<svg><script/></svg>", "application/octet-stream", 'attachment; filename="a.png"'),
        ("a\u202e.html", picture(), "image/png", 'inline; filename="a.html"'),
    ],
    ids=["markup", "image"],
)
def test_only_a_real_image_is_inline_and_nothing_is_active(team, name, data, media_type, disposition):
    response = team.editor.send("GET", f"attachments/{upload(team, name, data).json()['id']}/")
    assert (response["Content-Type"], response["Content-Disposition"]) == (media_type, disposition)
    assert response["Content-Security-Policy"] == "sandbox; default-src 'none'"
    assert (response["X-Content-Type-Options"], response.getvalue()) == ("nosniff", data)


def test_a_file_past_the_limit_is_refused_and_not_stored(team, settings, stored):
    settings.AGENTSITE_UPLOAD_MEGABYTES = 1
    refusal = upload(team, data=b"x" * (2**20 + 1))
    assert (refusal.status_code, refusal.json()["detail"]) == (413, "A file holds at most 1 MB.")
    assert (stored(), Attachment.objects.count()) == ([], 0)


def test_an_edit_keeps_the_files_unless_it_names_its_own(team):
    shape = upload(team).json()
    first = send(team.editor, team, attachments=[shape["id"]]).json()["message"]["id"]
    assert send(team.owner, team, replaces=first).json()["message"]["attachments"] == [shape]
    assert send(team.owner, team, replaces=first, attachments=[]).json()["message"]["attachments"] == []


def test_a_file_is_removed_once_nothing_needs_it(team, stored):
    sent, unsent, discarded = (upload(team).json()["id"] for _ in range(3))
    send(team.editor, team, attachments=[sent])
    assert team.editor.send("DELETE", f"attachments/{discarded}/").status_code == 204
    assert (uploads.sweep_uploads(), len(stored())) == (False, 4)

    fork = create_thread(team.viewer.user, "Fork").thread
    carry_attachments(fork, Message.objects.all())
    team.thread.delete()
    Attachment.objects.update(created_at=timezone.now() - uploads.KEEP_UNSENT)
    assert (uploads.sweep_uploads(), len(stored())) == (True, 2)
    assert team.editor.send("GET", f"attachments/{unsent}/").status_code == 404
    assert team.viewer.send("GET", f"attachments/{sent}/").getvalue() == b"Notes"

    fork.delete()
    assert (uploads.sweep_uploads(), stored()) == (True, [])


def test_a_file_that_is_being_received_has_no_name(team, settings, tmp_path, stored, monkeypatch):
    settings.FILE_UPLOAD_TEMP_DIR, settings.FILE_UPLOAD_MAX_MEMORY_SIZE = tmp_path, 1
    settings.FILE_UPLOAD_HANDLERS = global_settings.FILE_UPLOAD_HANDLERS
    seen = []
    monkeypatch.setattr(storing, "leave_seat", lambda: seen.append(stored()))
    assert (upload(team).status_code, seen) == (201, [[]])


def test_the_files_of_an_upload_that_was_cut_short_are_swept(team, stored, monkeypatch):
    save = FileSystemStorage.save

    def save_and_die(*arguments):
        save(*arguments)
        raise SystemExit

    monkeypatch.setattr(FileSystemStorage, "save", save_and_die)
    with pytest.raises(SystemExit):
        storing.upload(team.editor.user, SimpleUploadedFile("notes.txt", b"Notes"))
    assert len(stored()) == 1
    Attachment.objects.update(created_at=timezone.now() - uploads.KEEP_UNSENT)
    assert (uploads.sweep_uploads(), stored()) == (True, [])


def rows_of(team, name, data):
    return team.editor.send("GET", f"attachments/{upload(team, name, data).json()['id']}/?rows")


@pytest.mark.parametrize(
    ("name", "text", "rows", "more"),
    [
        ("a.csv", '\ufeffa,"b;;"\n"1\n2",é\n', [["a", "b;;"], ["1\n2", "é"]], False),
        ("a.CSV", "a;b\n1,5;2\n", [["a", "b"], ["1,5", "2"]], False),
        (
            "a.csv",
            "May, 2024\na;b\n1,5;2\n3;4\n",
            [["May, 2024"], ["a", "b"], ["1,5", "2"], ["3", "4"]],
            False,
        ),
        ("a.tsv", "a,b,c\td\n", [["a,b,c", "d"]], False),
        ("a.csv", "n,m\n" * 300_000, [["n", "m"]] * 11, True),
        ("a.csv", "a,b\n1," + "é" * 200_000, [["a", "b"]], True),
    ],
    ids=["quoted", "semicolons", "below a title", "tabs", "long", "huge cell"],
)
def test_a_table_gives_its_first_whole_rows(team, name, text, rows, more):
    expected = {"sheet": None, "rows": rows, "more_rows": more, "more_columns": False}
    assert rows_of(team, name, text.encode()).json() == expected


def test_a_workbook_gives_its_first_filled_sheet_and_other_files_no_rows(team):
    book = Workbook()
    sales, later = book.create_sheet("Sales"), book.create_sheet("Later")
    sales.append(["a|b", None, *range(60)])
    for _ in range(100):
        later.append(["x" * 1000])
    rows = [["a|b", "", *map(str, range(48))]]
    expected = {"sheet": "Sales", "rows": rows, "more_rows": False, "more_columns": True}
    assert rows_of(team, "book.xlsx", saved(book.save)).json() == expected
    assert rows_of(team, "notes.txt", b"a,b").status_code == 404
