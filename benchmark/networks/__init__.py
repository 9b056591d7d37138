"""What the frozen networks of the extractor, the metrics and the features share. All of it imports torch."""
