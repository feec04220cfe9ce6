from django.utils.translation import gettext_lazy as _

from threads.models import Agent


class OwnAgent(Agent):
    """Gives the agents that people made a list and permissions of their own in the admin."""

    class Meta:
        proxy = True
        verbose_name = _("own agent")
        verbose_name_plural = _("own agents")
