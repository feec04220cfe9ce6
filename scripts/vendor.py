"""Copies the page's libraries, unmodified and with their licences, from pinned npm releases."""

import re
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

VENDOR = Path(__file__).resolve().parent.parent / "threads/static/threads/vendor"
TEST_VENDOR = Path(__file__).resolve().parent.parent / "tests/browser/vendor"

# Preact's ES build imports itself by a bare name, which takes an inline import map; its UMD build doesn't.
RELEASES = {
    "preact": ("preact@10.29.8", ["LICENSE", "dist/preact.umd.js", "hooks/dist/hooks.umd.js"]),
    "htm": ("htm@3.1.1", ["LICENSE", "dist/htm.module.js"]),
    "marked": ("marked@18.4.2", ["LICENSE", "lib/marked.esm.js"]),
    "marked-cjk-friendly": ("marked-cjk-friendly@0.1.3", ["LICENSE", "dist/index.js"]),
    "dompurify": ("dompurify@3.5.1", ["LICENSE", "LICENSE-MPL", "dist/purify.min.js"]),
    "highlight": ("@highlightjs/cdn-assets@11.13.0", ["LICENSE", "es/highlight.min.js"]),
    "katex": ("katex@0.19.1", ["LICENSE", "dist/katex.min.js"]),
    "mermaid": ("mermaid@13.0.0", ["LICENSE", "THIRD_PARTY_NOTICES", "dist/mermaid.esm.min.mjs"]),
}
TEST_RELEASES = {"axe-core": ("axe-core@4.14.1", ["LICENSE", "LICENSE-3RD-PARTY.txt", "axe.min.js"])}

# Mermaid comes in chunks, which load as a kind of diagram needs them. The page draws none as ASCII art.
CHUNK = re.compile(rb'"(?:\./|(?=chunks/))(?:chunks/)?([\w-]+\.mjs)"')
UNUSED_CHUNK = re.compile(r"-ascii\b")


def download(release: str, folder: Path) -> Path:
    command = ["npm", "pack", "--silent", "--ignore-scripts", release]
    packed = subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True)
    return folder / packed.stdout.strip()


def unpack(archive: Path, paths: list[str], target: Path) -> None:
    wanted = [(path, target / Path(path).name) for path in paths]
    with tarfile.open(archive) as package:
        while wanted:
            path, copy = wanted.pop()
            if copy.exists():
                continue
            if (source := package.extractfile(f"package/{path}")) is None:
                raise SystemExit(f"{path} in {archive.name} is not a file.")
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(content := source.read())
            wanted += [(f"dist/chunks/{name}", target / "chunks" / name) for name in chunks_of(content)]


def chunks_of(module: bytes) -> list[str]:
    return [name for name in map(bytes.decode, CHUNK.findall(module)) if not UNUSED_CHUNK.search(name)]


def vendor(releases: dict[str, tuple[str, list[str]]], target: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        staged = Path(scratch, "vendor")
        for name, (release, paths) in releases.items():
            unpack(download(release, Path(scratch)), paths, staged / name)
            print(release)
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(staged, target)


if __name__ == "__main__":
    vendor(RELEASES, VENDOR)
    vendor(TEST_RELEASES, TEST_VENDOR)
