"""Group tests: one engine for every design and every family of features."""
