"""A step's attacks, each with its line, odds, dice and effects."""
