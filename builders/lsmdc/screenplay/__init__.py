"""A screenplay's page or text to scenes, with their action, dialogue and speakers."""
