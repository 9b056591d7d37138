"""A file for each family of models. Later tables override earlier ones: paper, films, small, then the model's own."""
