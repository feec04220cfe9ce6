from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.forms import modelform_factory
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from helpdesk.models import Ticket
from threads import public

TicketForm = modelform_factory(Ticket, fields=["subject", "description"])


@login_required
def tickets(request: HttpRequest) -> HttpResponse:
    form = TicketForm(request.POST or None)
    if form.is_valid():
        return redirect(form.save())
    return render(request, "helpdesk/tickets.html", {"tickets": Ticket.objects.all(), "form": form})


@login_required
def ticket(request: HttpRequest, number: int) -> HttpResponse:
    ticket = get_object_or_404(Ticket, pk=number)
    context = {
        "ticket": ticket,
        "thread": public.thread_for(ticket, request.user),
        "model_is_local": settings.AGENTSITE_MODEL.startswith("local"),
    }
    return render(request, "helpdesk/ticket.html", context)
