from tests.acp.editor import coder, colleague, editor, shared, team  # noqa: F401
from tests.acp.outside import outside  # noqa: F401
from tests.support.live import live  # noqa: F401
from tests.support.stored import ann, owner  # noqa: F401
