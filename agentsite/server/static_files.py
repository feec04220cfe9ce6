"""Serves the static files, compressed, with no `collectstatic` step."""

import asyncio
import hashlib
import shutil
from contextlib import ExitStack
from pathlib import Path
from wsgiref.headers import Headers

from django.conf import settings
from django.contrib.staticfiles.finders import get_finders
from filelock import FileLock
from servestatic import ServeStaticASGI
from servestatic.compress import Compressor

from threads.asgi_types import Application, Receive, Scope, Send

KEPT_VERSIONS = 3
BLOCK_BYTES = 2**17


class StaticFiles(ServeStaticASGI):  # type: ignore[misc]
    """Reads on the event loop's few threads. ServeStatic would start one for each file that it sends."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or (found := self.files.get(scope["path"])) is None:
            await self.application(scope, receive, send)
            return
        asked = {
            f"HTTP_{name.decode('latin-1').upper().replace('-', '_')}": value.decode("latin-1")
            for name, value in scope["headers"]
        }
        response = found.get_response(scope["method"], asked)
        with ExitStack() as opened:
            if response.file:
                opened.callback(response.file.close)
            headers = [(name.lower().encode(), value.encode()) for name, value in response.headers]
            await send({"type": "http.response.start", "status": int(response.status), "headers": headers})
            while response.file and (block := await asyncio.to_thread(response.file.read, BLOCK_BYTES)):
                await send({"type": "http.response.body", "body": block, "more_body": True})
            await send({"type": "http.response.body"})


def with_static_files(application: Application) -> Application:
    folder = collect(_sources(), settings.AGENTSITE_DATA_DIR / "static")

    def revalidate(headers: Headers, path: str, url: str) -> None:
        # ES modules import each other by plain names, so a name can't carry a version. Browsers ask each
        # time instead, and never run a mix of two releases from their cache.
        headers["Cache-Control"] = "no-cache"
        headers["ETag"] = f'W/"{folder.name}"'
        headers["X-Content-Type-Options"] = "nosniff"

    wrapped: Application = StaticFiles(
        application,
        root=folder,
        prefix=f"{settings.FORCE_SCRIPT_NAME or ''}/static/",
        allow_all_origins=False,
        add_headers_function=revalidate,
    )
    return wrapped


def collect(sources: dict[str, Path], root: Path) -> Path:
    """A folder under `root` with `sources` and their compressed copies, named for its content."""
    digest = hashlib.sha256()
    for name, path in sorted(sources.items()):
        content = path.read_bytes()
        digest.update(f"{name}:{len(content)}:".encode() + content)
    folder = root / digest.hexdigest()[:16]
    with FileLock(root.with_suffix(".lock")):
        if not folder.exists():
            _write(sources, root / "unfinished").rename(folder)
        folder.touch()
        # The release before this one may still be serving from its folder.
        for old in sorted(root.iterdir(), key=lambda path: path.stat().st_mtime)[:-KEPT_VERSIONS]:
            if old != folder:
                shutil.rmtree(old, ignore_errors=True)
    return folder


def _write(sources: dict[str, Path], folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    compressor = Compressor(quiet=True, use_brotli=False, use_zstd=False)
    for name, source in sources.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, path)
        if compressor.should_compress(name):
            compressor.compress(str(path))
    return folder


def _sources() -> dict[str, Path]:
    sources: dict[str, Path] = {}
    for finder in get_finders():
        for name, storage in finder.list([".*", "*~"]):
            sources.setdefault(name, Path(storage.path(name)))
    return sources
