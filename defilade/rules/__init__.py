"""Rulesets, and each rule as a pure function of a Picture of the battlefield."""
