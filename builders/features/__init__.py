"""Videos to frames, frames to features, and features to a dataset's `<config>.<features>` configs."""
