from functools import partial

from threads import hooks
from threads.runtime.chores import Batches
from threads.transfer.progress import DEAD_AFTER, fail_silent_imports

hooks.chores.append(partial(Batches, fail_silent_imports, DEAD_AFTER.total_seconds()))
