from datetime import timedelta

from django.utils import timezone

from threads.inbox.hooks import catch_up
from threads.inbox.models import InboxItem
from threads.testing import Conversation


def items(person):
    return [item for page in person.pages("inbox/") for item in page]


def kinds(person):
    return [item["kind"] for item in items(person)]


def answer(person, item, text):
    return person.send("POST", f"inbox/{item['id']}/answer/", {"text": text})


def talk(team, person):
    conversation = Conversation(None, person.user)
    conversation.thread = team.thread
    return conversation


def let_time_pass():
    """As if the hold were over, and the chore had run."""
    InboxItem.objects.filter(held=True).update(created_at=timezone.now() - timedelta(minutes=1))
    while catch_up():
        pass
