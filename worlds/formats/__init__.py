"""World files: our own TOML, and the forms in which people already have their worlds."""
