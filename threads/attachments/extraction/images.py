"""Makes a small upright JPEG of an image. Only one copy of its full size is ever in memory."""

from collections.abc import Iterator
from functools import partial
from io import BytesIO
from math import ceil

from PIL import Image, ImageOps

from threads.attachments.extraction import layout
from threads.attachments.extraction.extract import MAX_MEGAPIXELS, Extract, Flaws, Limits, unusable
from threads.attachments.extraction.ocr import OCR_SIDE, Recogniser

SIDE = 1568
"""Every provider takes this size, and some scale anything larger down to it."""
STRIP_PIXELS = 2**20

Image.MAX_IMAGE_PIXELS = None  # Pillow's one limit would refuse a phone's photo, which is cheap to read.


def read_image(data: bytes, media_type: str) -> Extract:
    image = _opened(data, media_type)
    if _is_too_large(image, media_type):
        return unusable("too_many_pixels", media_type)
    _upright(image, SIDE).save(jpeg := BytesIO(), "JPEG", quality=85)
    flaws: Flaws = {"first_image": str(pages)} if (pages := _pages(image)) > 1 else {}
    return Extract("image", media_type, flaws, jpeg.getvalue())


def text_in(data: bytes, media_type: str, limits: Limits, flaws: Flaws) -> Iterator[str]:
    image, recogniser = _opened(data, media_type), Recogniser(limits.ocr_seconds, flaws)
    for index in range(_pages(image)):
        image.seek(index)
        if _is_too_large(image, media_type):
            flaws["too_many_pixels"] = ""
            return
        yield layout.text_of(recogniser.read(index + 1, partial(_upright, image, OCR_SIDE))) + "\n\n"


def _opened(data: bytes, media_type: str) -> Image.Image:
    if media_type == "image/heic":
        import pi_heif

        pi_heif.register_heif_opener(decode_threads=1)
    kind = media_type.removeprefix("image/").upper()
    return Image.open(BytesIO(data), formats=["HEIF" if kind == "HEIC" else kind])


def _pages(image: Image.Image) -> int:
    return getattr(image, "n_frames", 1) if image.format == "TIFF" else 1


def _upright(image: Image.Image, side: int) -> Image.Image:
    scale = min(side / max(image.size), 1)
    image.draft(None, (ceil(image.width * scale), ceil(image.height * scale)))
    image.load()
    small = _reduced_on_white(image, side)
    small.thumbnail((side, side))
    small.info = image.info  # It says which way is up.
    upright = ImageOps.exif_transpose(small)
    upright.info = {}
    return upright


def _is_too_large(image: Image.Image, media_type: str) -> bool:
    return image.width * image.height > _most_megapixels(image, media_type) * 10**6


def _most_megapixels(image: Image.Image, media_type: str) -> int:
    """A JPEG is scaled down while it is decoded, unless it is progressive."""
    if media_type == "image/jpeg" and not image.info.get("progressive"):
        return MAX_MEGAPIXELS["jpeg"]
    return MAX_MEGAPIXELS["webp" if media_type == "image/webp" else "other"]


def _reduced_on_white(image: Image.Image, side: int) -> Image.Image:
    factor = max(max(image.size) // side, 1)
    rows = factor * max(STRIP_PIXELS // (image.width * factor), 1)
    paper = Image.new("RGB", (ceil(image.width / factor), ceil(image.height / factor)), "white")
    for top in range(0, image.height, rows):
        strip = image.crop((0, top, image.width, min(top + rows, image.height)))
        if strip.mode == "I;16":  # Converting would clip it to white.
            strip = strip.point(lambda value: value / 256)
        strip = strip.convert("RGBA").reduce(factor)
        paper.paste(strip, (0, top // factor), mask=strip)
    return paper
