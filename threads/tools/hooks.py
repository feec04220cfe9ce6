from functools import partial

from threads import hooks
from threads.runtime.chores import SWEEP_SECONDS, TICK_SECONDS, Batches, WokenBatches
from threads.tools.sign_ins import resume_one
from threads.tools.token_store import prune_steps
from threads.tools.toolsets import built_in_tools, mcp_tools, own_tools

hooks.toolsets += [built_in_tools, own_tools, mcp_tools]
hooks.chores += [
    partial(WokenBatches, resume_one, TICK_SECONDS),
    partial(Batches, prune_steps, SWEEP_SECONDS),
]
