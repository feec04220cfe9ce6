"""The data folder, and the secret key that is kept in it."""

import secrets
import tempfile
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock


def prepare(folder: Path) -> Path:
    """Makes the folder, private to this user, and proves that it can be written."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise ImproperlyConfigured(
            f"Can't write to the data folder {folder} ({error.strerror}). Set AGENTSITE_DATA_DIR to another."
        ) from None
    return folder


def secret_key(folder: Path) -> str:
    """The site's key, made on first use. Processes that start together agree on it."""
    path = folder / "secret_key"
    try:
        with FileLock(folder / "secret_key.lock"):
            if not path.exists() or not path.read_text().strip():
                path.touch(mode=0o600)
                path.write_text(secrets.token_urlsafe(50))
            return path.read_text().strip()
    except OSError as error:
        raise ImproperlyConfigured(f"Can't use the secret key in {path} ({error.strerror}).") from None
