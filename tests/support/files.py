"""Small files of each format, and a way to upload them."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from PIL import Image, ImageDraw, ImageFont
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from tests.support.client import fetch, wait_for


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


def drawn_pdf(pages, annotate=None):
    """Each page is a list of `(x, y, text)`."""
    writer = PdfWriter()
    font = DictionaryObject({NameObject("/BaseFont"): NameObject("/Helvetica")})
    for texts in pages:
        page, content = writer.add_blank_page(595, 842), DecodedStreamObject()
        page[NameObject("/Resources")] = DictionaryObject(
            {NameObject("/Font"): DictionaryObject({NameObject("/F"): font})}
        )
        content.set_data("".join(f"BT /F 10 Tf {x} {y} Td ({text}) Tj ET\n" for x, y, text in texts).encode())
        page.replace_contents(content)
    if annotate:
        annotate(writer)
    return saved(writer.write)


def manual(pages, facts):
    """A PDF of 40 dull lines to a page. `facts` adds a line to some pages, by their numbers."""

    def lines(page):
        return [f"Step {page}.{n}: crates of grade {n} leave dock {page} before dusk." for n in range(40)]

    texts = ([*lines(page), facts.get(page, "")] for page in range(1, pages + 1))
    return drawn_pdf([[(40, 800 - 14 * n, line) for n, line in enumerate(page)] for page in texts])


def scan(text, kind="PDF"):
    image = Image.new("L", (1240, 1754), "white")
    ImageDraw.Draw(image).multiline_text((100, 200), text, font=ImageFont.load_default(44), spacing=20)
    return saved(image.save, kind)


def zipped(files):
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def upload(user, name, data, path="attachments/", **fields):
    body = encode_multipart(BOUNDARY, {"file": SimpleUploadedFile(name, data), **fields})
    return fetch(
        user.port, f"/api/v1/{path}", "POST", body, user.headers | {"Content-Type": MULTIPART_CONTENT}
    )


def indexed(user, project, seconds=60):
    """Waits until no file of the project is being indexed, and returns the newest."""

    def settled():
        page = user.get(f"projects/{project}/files/")
        return page["counts"]["indexing"] == 0 and page

    return wait_for(settled, "the files to be indexed", seconds)["results"]


def stock_project(user, files):
    project = user.post("projects/", name="Office")["id"]
    for name, content in files.items():
        assert upload(user, name, content, f"projects/{project}/files/").status == 201
    return project
