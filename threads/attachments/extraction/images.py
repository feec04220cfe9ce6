"""Makes a small upright JPEG of an image. Only one copy of its full size is ever in memory."""

from io import BytesIO
from math import ceil

from PIL import Image, ImageOps

from threads.attachments.extraction.extract import MAX_MEGAPIXELS, Extract

SIDE = 1568
"""Every provider takes this size, and some scale anything larger down to it."""
STRIP_PIXELS = 2**20

Image.MAX_IMAGE_PIXELS = None  # Pillow's one limit would refuse a phone's photo, which is cheap to read.


def read_image(data: bytes, media_type: str) -> Extract:
    image = Image.open(BytesIO(data), formats=["PNG", "JPEG", "GIF", "WEBP"])
    if image.width * image.height > _most_megapixels(image, media_type) * 10**6:
        return Extract("unusable", media_type, "too_many_pixels")
    scale = min(SIDE / max(image.size), 1)
    image.draft(None, (ceil(image.width * scale), ceil(image.height * scale)))
    small = _reduced_on_white(image)
    small.thumbnail((SIDE, SIDE))
    small.info = image.info  # It says which way is up.
    jpeg = BytesIO()
    upright = ImageOps.exif_transpose(small)
    upright.info = {}
    upright.save(jpeg, "JPEG", quality=85)
    return Extract("image", media_type, None, jpeg.getvalue())


def _most_megapixels(image: Image.Image, media_type: str) -> int:
    """A JPEG is scaled down while it is decoded, unless it is progressive."""
    if media_type == "image/jpeg" and not image.info.get("progressive"):
        return MAX_MEGAPIXELS["jpeg"]
    return MAX_MEGAPIXELS["webp" if media_type == "image/webp" else "other"]


def _reduced_on_white(image: Image.Image) -> Image.Image:
    factor = max(max(image.size) // SIDE, 1)
    rows = factor * max(STRIP_PIXELS // (image.width * factor), 1)
    paper = Image.new("RGB", (ceil(image.width / factor), ceil(image.height / factor)), "white")
    for top in range(0, image.height, rows):
        strip = image.crop((0, top, image.width, min(top + rows, image.height)))
        if strip.mode == "I;16":  # Converting would clip it to white.
            strip = strip.point(lambda value: value / 256)
        strip = strip.convert("RGBA").reduce(factor)
        paper.paste(strip, (0, top // factor), mask=strip)
    return paper
