"""One loop for every model: the stages of a recipe, its checkpoint and its curves."""
