"""What a task, a dataset and a score are. Imports no other part of ctxcap."""

from pathlib import Path

# For `evaluate.load`, which takes a script's path as a string.
EVALUATE_SCRIPT = str(Path(__file__).with_name("evaluate_script.py"))
