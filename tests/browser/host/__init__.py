"""Our site, with a page of somebody else's that embeds chats."""
