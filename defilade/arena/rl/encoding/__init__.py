"""A side's turn as numbers: its observation, its mask, and what each action means."""
