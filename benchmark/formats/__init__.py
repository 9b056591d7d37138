"""Users' files: predictions, references and tables, in the forms that people keep them in."""
