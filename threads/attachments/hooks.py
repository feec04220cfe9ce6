from functools import partial

from threads import hooks
from threads.attachments.actions import (
    attach,
    attachment_shape,
    hand_over,
    store_tool_file,
    sweep_uploads,
    upload,
)
from threads.runtime.chores import SWEEP_SECONDS, Batches

hooks.prompt_fields["attachments"] = attach
hooks.uploaders.append(lambda user, file: attachment_shape(upload(user, file)))
hooks.file_stores.append(hooks.FileStore(store_tool_file, hand_over))
hooks.chores.append(partial(Batches, sweep_uploads, SWEEP_SECONDS))
