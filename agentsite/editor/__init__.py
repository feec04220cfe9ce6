"""`agentsite acp`: a site's threads in an editor. A client of the public API, which imports no Django."""
