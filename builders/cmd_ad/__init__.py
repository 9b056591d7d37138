"""CMD-AD: audio description of film clips on YouTube, with each clip's description and cast as contexts."""
