"""Small files of each format, and a way to upload them."""

from io import BytesIO

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from PIL import Image
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from tests.support.client import fetch


def saved(save, *arguments, **options):
    save(file := BytesIO(), *arguments, **options)
    return file.getvalue()


def picture(kind="PNG", size=(40, 20), mode="RGB", color="teal", **options):
    return saved(Image.new(mode, size, color).save, kind, **options)


def pdf(text, password=None, scan=False, repeat=1):
    writer = PdfWriter()
    page, content = writer.add_blank_page(200, 200), DecodedStreamObject()
    font = DictionaryObject({NameObject("/BaseFont"): NameObject("/Helvetica")})
    fonts = DictionaryObject({NameObject("/F"): font})
    page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
    content.set_data(f"BT /F 12 Tf ({text}) Tj ET\n".encode() * repeat)
    page.replace_contents(content.flate_encode())
    if scan:
        writer.append(BytesIO(picture("PDF")))
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-128")
    return saved(writer.write)


def upload(user, name, data, path="attachments/"):
    body = encode_multipart(BOUNDARY, {"file": SimpleUploadedFile(name, data)})
    return fetch(
        user.port, f"/api/v1/{path}", "POST", body, user.headers | {"Content-Type": MULTIPART_CONTENT}
    )
