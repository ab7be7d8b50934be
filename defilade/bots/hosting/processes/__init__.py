"""A bot's process: starting it, exchanging lines with it, and ending it."""
