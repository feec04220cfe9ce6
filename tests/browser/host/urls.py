from django.http import HttpResponse
from django.template import RequestContext, Template
from django.urls import include, path

CHATS = Template("{% load threads %}{% for thread in threads %}{% chat thread %}{% endfor %}")
PAGE = Template("""<!doctype html>
<html><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>Tickets</title>
<link rel="stylesheet" href="/static/hostile.css"><script src="/static/host.js"></script>
<h1>Tickets</h1><input aria-label="Find a ticket" autofocus> <button class="primary">Host</button>
<main>{{ chats }}</main>""")


def chats(request):
    return HttpResponse(_render(CHATS, request, threads=request.GET.getlist("thread")))


def tickets(request):
    page = _render(PAGE, request, chats=_render(CHATS, request, threads=request.GET.getlist("thread")))
    return HttpResponse(page, headers={"Content-Security-Policy": "default-src 'self'"})


def _render(template, request, **values):
    return template.render(RequestContext(request, values))


urlpatterns = [path("tickets/", tickets), path("tickets/chats/", chats), path("", include("agentsite.urls"))]
