"""Defilade: a deterministic tactical wargame engine."""
