"""Receives files in such a way that a killed server leaves none behind."""

import tempfile
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import FileUploadHandler
from django.http import HttpRequest
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request

from threads.api.endpoints import Endpoint


class NamelessFileHandler(FileUploadHandler):
    """No name leads to its files, so the system frees them with the last process that has them open."""

    def new_file(self, *args: Any, **kwargs: Any) -> None:
        super().new_file(*args, **kwargs)
        self.file = tempfile.TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR)  # noqa: SIM115

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        self.file.write(raw_data)

    def file_complete(self, file_size: int) -> "UploadedFile[bytes]":
        self.file.seek(0)
        return UploadedFile(self.file, self.file_name, self.content_type, file_size, self.charset)

    def upload_interrupted(self) -> None:
        if hasattr(self, "file"):
            self.file.close()


class UploadEndpoint(Endpoint):
    """Takes a multipart body. Each of its files is a real one, which a child process can be given."""

    parser_classes = [MultiPartParser]

    def initialize_request(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Request:
        with suppress(AttributeError):  # A project's middleware has read the form already.
            request.upload_handlers = [NamelessFileHandler(request)]
        upload = super().initialize_request(request, *args, **kwargs)
        upload.buffered = False  # type: ignore[attr-defined]
        return upload
