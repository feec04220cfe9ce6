#!/usr/bin/env python
"""The `agentsite` command, for use inside a checkout."""

from agentsite.__main__ import main

if __name__ == "__main__":
    main()
