from django.contrib.auth.models import User
from django.test import TestCase

from helpdesk.models import Ticket
from threads.testing import Conversation, calls


class ToolTests(TestCase):
    def setUp(self):
        self.ticket = Ticket.objects.create(subject="Printer offline", description="It shows error E52.")
        self.chat = Conversation(self.ticket, User.objects.create(username="support"))

    def test_the_agent_reads_the_ticket_without_asking(self):
        reply = self.chat.prompt("What is wrong?", calls("read_ticket"), "The printer is offline.")
        assert "error E52" in reply.results[0].content

    def test_a_ticket_closes_only_after_approval(self):
        self.chat.prompt("Close it", calls("close_ticket", resolution="Restarted."), "Closed.")
        self.ticket.refresh_from_db()
        assert not self.ticket.is_closed

        self.chat.approve()
        self.ticket.refresh_from_db()
        assert (self.ticket.is_closed, self.ticket.resolution) == (True, "Restarted.")

    def test_a_rejected_call_leaves_the_ticket_open(self):
        self.chat.prompt("Close it", calls("close_ticket", resolution="Restarted."), "It stays open.")
        self.chat.reject()
        self.ticket.refresh_from_db()
        assert not self.ticket.is_closed
