"""What an agent does with a thread: answer, title, summarize."""
