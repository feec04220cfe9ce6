"""What waits for a person: mentions, questions, approvals and news of their work."""
