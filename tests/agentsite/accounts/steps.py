"""What a person does on the account pages."""

import time
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
from unittest import mock

from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value
from django.db import connection
from django.test import Client

from tests.support.server import PASSWORD


def sign_in(client, username="ann", password=PASSWORD, path="/accounts/login/", **request):
    return client.post(path, {"username": username, "password": password}, **request)


def sign_in_and_confirm(client):
    """Sensitive pages ask for the password again."""
    sign_in(client)
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})


def is_signed_in(client):
    return client.get("/api/v1/threads/").status_code == 200


def code_of(secret):
    return format_hotp_value(hotp_value(secret, int(time.time()) // 30))


def turn_on_two_factor():
    """Returns the app's secret, and the recovery codes."""
    sign_in_and_confirm(client := Client())
    secret = client.get("/accounts/2fa/totp/activate/").context["form"].secret
    page = client.post("/accounts/2fa/totp/activate/", {"code": code_of(secret)}, follow=True)
    return secret, page.context["unused_codes"]


def post_at_once(form_class, path, forms):
    """The sorted statuses, when every form has been validated before any is stored."""
    barrier, save = Barrier(len(forms), timeout=30), form_class.save

    def save_together(form, **options):
        barrier.wait()
        return save(form, **options)

    def post(form):
        try:
            return Client().post(path, form).status_code
        finally:
            connection.close()

    with mock.patch.object(form_class, "save", save_together), ThreadPoolExecutor(len(forms)) as pool:
        return sorted(pool.map(post, forms))
