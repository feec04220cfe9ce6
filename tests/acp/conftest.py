from tests.acp.acp_agent import acp_agent  # noqa: F401
from tests.acp.editor import coder, colleague, editor, shared, team  # noqa: F401
from tests.support.live import live  # noqa: F401
from tests.support.stored import ann, owner  # noqa: F401
