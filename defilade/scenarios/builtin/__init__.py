"""The built-in scenarios: one TOML file each. This is a package so that wheels carry them."""
