from functools import partial

from threads import hooks
from threads.attachments.actions import attach, hand_over, store_tool_file, sweep_uploads
from threads.runtime.chores import SWEEP_SECONDS, Batches

hooks.prompt_fields["attachments"] = attach
hooks.file_stores.append(hooks.FileStore(store_tool_file, hand_over))
hooks.chores.append(partial(Batches, sweep_uploads, SWEEP_SECONDS))
