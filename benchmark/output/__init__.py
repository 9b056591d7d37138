"""Tables and pages for people, in which users' text stays text."""
