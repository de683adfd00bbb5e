statistics/verdicts:
  description: How much of each primary effect the phase surrogates give, and what a finding may claim.
  columns:
    method: The method
    family: The feature's family
    contrast: The contrast's name
    feature: What is compared
    share: The surrogates' effect over the observed one
    share_low: Lower end of its 95% interval (Fieller); n/a if the observed effect could be zero
    share_high: Upper end of that interval
    verdict: "`beyond surrogates`, `overshot by surrogates`, `reproduced by surrogates`, `possible artefact`, `undecided`, `timing` or `no surrogate check`; n/a where there is no finding"
    q_excess: For a finding, the q of observed minus surrogate, corrected over the same tests as `q_primary`
    artefacts: For a finding, the artefacts that also go with the contrast
    draws: Surrogates of each scan
    is_close: For a finding, whether other surrogates could still give another verdict
statistics/artefacts:
  description: For each method with a finding, the tests of signs of artefacts, each less its surrogates' mean.
  columns:
    method: The method, whose frames and covariates are used
    contrast: The contrast's name
    artefact: "`amplitude`, `spikes`, `smoothness`, `bad frames`, `drift`, `global signal`, or `trade-off`, which is no artefact: how far the rest of the signal falls when the global signal rises"
    effect: Adjusted difference, or slope, in the index
    size: The same as a difference; for a score, over two SDs of it
    se: The effect's standard error
    t: The effect over its standard error
    f: The F of an omnibus test
    df: Degrees of freedom of t, or of the denominator of F
    df_tested: Degrees of freedom of the numerator of F; 1 for any other test
    p: Two-sided p, uncorrected
