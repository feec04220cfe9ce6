from django.apps import apps
from django.db.models import Model

from threads import hooks, signals
from threads.conf import conf
from threads.subjects.access import refresh_thread, refuse_sharing, release_threads
from threads.subjects.announcing import announce
from threads.subjects.chores import CheckOpenThreads, Sweep
from threads.subjects.deleting import watch

hooks.turn_ended.append(announce)
hooks.chores += [CheckOpenThreads, Sweep]
hooks.access_updates.append(refresh_thread)
hooks.sharing_checks.append(refuse_sharing)
signals.user_leaving.connect(release_threads)

for label in conf.AGENTSITE_SUBJECT_MODELS:
    model: type[Model] = apps.get_model(label)
    watch(model)
