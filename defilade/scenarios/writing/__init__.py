"""From a Scenario, or the built-in definitions, back to the data and the text of a file."""
