"""The recipe for the extractor's weights: `python -m ctxcap.benchmark.knowledge.training FOLDER OUT`."""
