"""Run folders: a trained model, and predicting with it."""
