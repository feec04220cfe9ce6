"""Small exports in each source's form, and ways to import and read them."""

import json
import tempfile

from tests.support import files
from threads.models import Thread
from threads.transfer.importer import import_file

NOON = 1_700_000_000


def chatgpt(*nodes, title="Tides", leaf=None):
    """Each node is (id, parent, role, content), and maybe more fields of its message."""
    mapping = {"root": {"message": None, "parent": None}}
    for number, (key, parent, role, content, *more) in enumerate(nodes):
        if isinstance(content, str):
            content = {"content_type": "text", "parts": [content]}
        message = {"author": {"role": role}, "content": content, "create_time": NOON + number + 0.5}
        mapping[key] = {"parent": parent or "root", "message": message | dict(*more)}
    return {"id": title, "title": title, "create_time": NOON, "current_node": leaf, "mapping": mapping}


def claude(*texts, title="Bread"):
    messages = [
        {"uuid": f"m{number}", "sender": ("human", "assistant")[number % 2], "text": text}
        for number, text in enumerate(texts)
    ]
    return {"uuid": title, "name": title, "created_at": "2024-03-01T10:00:00Z", "chat_messages": messages}


def encoded(content):
    return content if isinstance(content, bytes) else json.dumps(content).encode()


def zipped(members):
    return files.zipped({name: encoded(content) for name, content in members.items()})


def bring(person, content):
    with tempfile.TemporaryFile() as file:
        file.write(encoded(content))
        return import_file(file, person.user, lambda report: None)


def thread_of(person, title):
    return Thread.objects.existing().get(members__user=person.user, title=title)


def branch(person, title):
    return list(thread_of(person, title).messages.branch())


def texts(person, title):
    return [message.text for message in branch(person, title)]


def kinds(message):
    return [part["type"] for part in message.parts]
