"""Entities and events in text: one extractor for the metrics, the builders and KaVD.

Only `models` imports torch, and only when a text is not in the cache.
"""
