"""Scenarios: their schema, their loaders, and the built-in ones."""
