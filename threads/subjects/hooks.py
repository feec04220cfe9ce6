from threads import hooks, signals
from threads.subjects.access import refresh_thread, refuse_sharing, release_threads
from threads.subjects.announcing import announce
from threads.subjects.chores import CheckOpenThreads, Sweep
from threads.subjects.deleting import watch_listed

hooks.turn_ended.append(announce)
hooks.chores += [CheckOpenThreads, Sweep]
hooks.access_updates.append(refresh_thread)
hooks.sharing_checks.append(refuse_sharing)
signals.user_leaving.connect(release_threads)

watch_listed()
