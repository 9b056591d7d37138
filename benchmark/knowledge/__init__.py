"""Entities and events in text: one extractor for the metrics, the News Video builder and KaVD.

Only `encoder`, `network`, `reader` and `training` import torch, and only when a text is not in the cache.
"""
