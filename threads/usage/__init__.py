"""What each person's requests used and cost, and the daily quotas on that."""
