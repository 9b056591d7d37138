"""What a task, a dataset and a score are. Imports no other part of ctxcap."""
