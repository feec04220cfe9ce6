"""Addresses that are handed to somebody else."""

from urllib.parse import urljoin

from django.http import HttpRequest

from threads.conf import conf


def absolute(request: HttpRequest, path: str) -> str:
    """The site's public address wins over the request's, which its sender chose."""
    return urljoin(conf.AGENTSITE_URL or request.build_absolute_uri("/"), path)
