"""What each task is: its columns, metrics, terms and citation."""
