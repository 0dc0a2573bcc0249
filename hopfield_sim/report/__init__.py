"""Views of results: text for people, and files."""
