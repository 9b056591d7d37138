"""Raw sources to dataset folders."""
