from functools import partial

from threads import hooks
from threads.attachments.actions import attach, sweep_uploads
from threads.runtime.chores import SWEEP_SECONDS, Batches

hooks.prompt_fields["attachments"] = attach
hooks.chores.append(partial(Batches, sweep_uploads, SWEEP_SECONDS))
