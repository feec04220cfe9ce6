"""What the manifest of our own zip holds of a person, apart from their projects."""

from django.contrib.auth.base_user import AbstractBaseUser
from django.utils.translation import gettext as _

from threads.actions.shares import share_shape
from threads.automation.transfer import exported_automation, import_automation
from threads.log.shapes import Shape, time_shape
from threads.own_agents.transfer import exported_agents, import_agent
from threads.personal.actions import add_memory, instructions_of, memories_of, set_instructions
from threads.refusals import Conflict, Refusal
from threads.saved_prompts.actions import clean_name, create_prompt
from threads.saved_prompts.models import SavedPrompt
from threads.transfer.projects import Projects
from threads.transfer.report import Report
from threads.transfer.values import Object, moment, objects, text


def belongings_of(user: AbstractBaseUser) -> Shape:
    prompts = SavedPrompt.objects.filter(owner=user.pk).prefetch_related("shares__user", "shares__group")
    return {
        "instructions": instructions_of(user.pk),
        "memories": [
            {"text": memory.text, "created_at": time_shape(memory.created_at)}
            for memory in memories_of(user.pk)
        ],
        "saved_prompts": [
            {"name": prompt.name, "text": prompt.text, "members": [*map(share_shape, prompt.shares.all())]}
            for prompt in prompts.order_by("id")
        ],
        "agents": exported_agents(user),
        **exported_automation(user),
    }


def bring_belongings(manifest: Object, user: AbstractBaseUser, report: Report, projects: Projects) -> None:
    """What is here already stays, since it may be newer than the export."""
    _bring_instructions(text(manifest.get("instructions")), user, report)
    _bring_memories(objects(manifest.get("memories")), user, report)
    for prompt in objects(manifest.get("saved_prompts")):
        _bring_prompt(prompt, user, report)
    for agent in objects(manifest.get("agents")):
        for note in import_agent(user, agent, projects.ids):
            report.note(text(agent.get("title")), note)
    for section in ("schedules", "triggers"):
        for each in objects(manifest.get(section)):
            for note in import_automation(user, section, each, projects.ids):
                report.note(text(each.get("name")) or text(each.get("text")), note)


def _bring_instructions(instructions: str, user: AbstractBaseUser, report: Report) -> None:
    """These and the memories steer later answers, so the report names them even when all went well."""
    if not instructions.strip() or instructions == instructions_of(user.pk):
        return
    try:
        set_instructions(user.pk, instructions, replaces="")
        outcome = _("They were taken from the export. Read them under Personalize.")
    except Conflict:
        outcome = _("Those in the export were left out, since you have some here.")
    except Refusal as refusal:
        outcome = _("They were left out. %s") % refusal.detail
    report.note(_("Personal instructions"), outcome)


def _bring_memories(memories: list[Object], user: AbstractBaseUser, report: Report) -> None:
    added = 0
    for memory in memories:
        words = text(memory.get("text"))
        try:
            added += add_memory(user.pk, words, created_at=moment(memory.get("created_at")))[1]
        except Refusal as refusal:
            report.note(words, _("The memory was left out. %s") % refusal.detail)
    if added:
        report.note(_("Memories"), _("Added from the export: %d. Read them under Personalize.") % added)


def _bring_prompt(prompt: Object, user: AbstractBaseUser, report: Report) -> None:
    name, words = text(prompt.get("name")), text(prompt.get("text"))
    try:
        if SavedPrompt.objects.filter(owner=user.pk, name=clean_name(name), text=words).exists():
            return
        create_prompt(user.pk, name, words)
    except Refusal as refusal:
        report.note(name, _("The saved prompt was left out. %s") % refusal.detail)
        return
    members = objects(prompt.get("members"))
    report.note_members(name, [text(each.get("username") or each.get("group")) for each in members])
