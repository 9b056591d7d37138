"""The recipe for the extractor's weights: `python -m scripts.train_extractor FOLDER OUT`."""
