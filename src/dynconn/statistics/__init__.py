"""Group tests: one engine for every design and every family of features."""

#: The reason in ``statistics/models`` for a covariate that no scan has.
NOT_KNOWN = "it is not known"
