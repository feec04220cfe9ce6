from threads import hooks
from threads.tools.toolsets import built_in_tools, mcp_tools, own_tools

hooks.toolsets += [built_in_tools, own_tools, mcp_tools]
