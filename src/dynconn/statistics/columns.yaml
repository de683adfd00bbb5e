statistics/contrasts:
  description: Every contrast that the settings ask for.
  columns:
    contrast: &contrast The contrast's name, such as `deep-awake`, `age` or `patient-control:post-pre`
    variable: The entry of `statistics.variable` that it comes from
    kind: "`difference`, `slope`, `trend`, `interaction` or `omnibus`"
    design: "`between` subjects, or `within` them"
    column: The tested column; of an interaction, the first
    level: Its level; n/a for a score, a trend or an omnibus test
    reference: The level that is subtracted
    by: The second column of an interaction
    by_level: Its level
    by_reference: Its level that is subtracted
    trend: The levels of a trend, lowest first. Its effect is the change from one to the next
    cluster: The column of `statistics.cluster`
    positive: What a positive effect means
    status: "`tested` by at least one method, or `refused`"
statistics/tests:
  description: Every group test but those of single cells.
  columns:
    contrast: *contrast
    family: &family The family within which q is computed
    feature: &feature What is compared
  more_columns:
    <<: &results
      n: &n Subjects in the adjusted model
      effect: &effect Adjusted difference, or slope, in the feature's units
      t: &t The effect over its standard error
      p: &p Two-sided p
      q: &q Benjamini–Hochberg q within the contrast and family
      t_plain: &t_plain The same without covariates, such as the plain two-sample or paired t
      p_plain: &p_plain Its p
      q_plain: &q_plain Its q
      effect_low: &low Lower end of the effect's 95% interval
      effect_high: &high Upper end of the effect's 95% interval
      d: &d The effect in residual SDs, differences between people included; for a score, per SD of it
      d_low: Lower end of the interval of d
      d_high: Upper end of the interval of d
      se: The effect's standard error, from the more cautious of the robust and the classical test
      df: &df Degrees of freedom of t, or of the denominator of F
      f: &f The F of an omnibus test, which has no effect and no t
      df_tested: Degrees of freedom of the numerator of F; 1 for any other test
      n_scans: &n_scans Scans in the adjusted model
      n_paired: &n_paired In a test within subjects, those who have two or more of the values that are compared
      n_level: For a difference, the subjects at its `level`
      n_reference: For a difference, the subjects at its `reference`
      effect_plain: The effect without covariates
    covariates: The covariates in this feature's model
    unadjusted_for: Covariates that may confound the effect and could not be in the model; `statistics/models` says why
    q_primary: &q_primary The q on which findings rest, over all the primary tests of the contrast, or else over all `statistics.hypotheses`; n/a for other tests
    direction: For a hypothesis, the direction that was stated
    p_directed: &p_directed For a hypothesis, the p in its stated direction
    detectable_d: The smallest true d that this test finds 80% of the time at a two-sided p < 0.05
    detectable_d_primary: The smallest true d that becomes a finding 80% of the time, if it is the only effect among the primary tests
    d_corrected: For a finding, d corrected for having been selected by its p
    replication_n: For a finding, the subjects in all that the same design needs to find `d_corrected` 80% of the time at p < 0.05
    lost_through: For a result that only the plain test has, `effect` if the covariates shrink it, or `error` if they only cost precision
statistics/hypotheses:
  description: Each of `statistics.hypotheses`, in the order given, and what became of it.
  columns:
    hypothesis: Its number
    stated: The feature as it was written
    state: The network that names its state
    second_state: The network that names its second state
    direction: "`greater`, `less` or `two-sided`"
    contrast: *contrast
    family: *family
    feature: The tested feature, as in `statistics/tests`
    resemblance: How much the chosen state resembles the network, from -1 to 1; of two states, the less alike
    next_resemblance: The same for the state that came second
    p_directed: *p_directed
    q_primary: *q_primary
    outcome: "`supported` at q < 0.05; `opposite` if the effect has the other sign at a two-sided p < 0.05; `not supported`; or `not tested`"
    reason: Why it was not tested
statistics/refused:
  description: Contrasts that cannot be tested.
  columns:
    contrast: *contrast
    reason: Why not, and what to change
    methods: The methods in which it cannot
statistics/models:
  description: Each model's covariates, and the subjects who are not in it.
  columns:
    contrast: *contrast
    method: &method The method
    kind: "`covariate` or `subject`"
    name: Which one
    status: "`used`, `dropped` or `left out`"
    reason: Why
statistics/familywise:
  description: Max-T p-values, from permutations within site or sign flips of whole subjects or clusters.
  columns:
    contrast: *contrast
    family: *family
    feature: *feature
    p_familywise: &familywise Share of permutations in which any feature of the family has as strong a result. Above 0.05 it rests on fewer draws
statistics/surrogates:
  description: The primary tests on the scans, on the mean of all their phase surrogates, and on the difference.
  columns:
    method: *method
    family: *family
    series: "`observed`, `phase` or `observed_minus_phase`"
    contrast: *contrast
    feature: *feature
  more_columns: *results
statistics/means:
  description: The summaries at each level that is compared, without adjustment.
  columns:
    method: *method
    contrast: *contrast
    feature: *feature
    level: The level of the contrast's `column`
    by_level: For an interaction, the level of its `by`
    n: Subjects
    mean: Their mean
    sd: Their SD
statistics/sites:
  description: The primary tests within each site that has enough subjects.
  columns:
    method: *method
    site: The site
    contrast: *contrast
    feature: *feature
  more_columns: *results
statistics/balance:
  description: How alike the groups are.
  columns:
    method: *method
    contrast: *contrast
    covariate: The covariate; `windows` is the scan's length in windows
    level: The level of a category
    patients: The mean at the contrast's `level`, or the share there that has this level
    controls: The same at the contrast's `reference`
    standardised_difference: Their difference in pooled SDs
    p: Welch's test, or χ² over all levels; within subjects, the paired test
statistics/confounds:
  description: How each summary goes with motion, length, censoring, site and TR.
  columns:
    method: *method
    feature: The summary
    confound: "`mean_fd`, `windows`, `missing_share`, `site` or `tr`"
    n: Subjects
    r: Pearson's r; for site and TR, the correlation ratio η
    p: Its p
statistics/reliability:
  description: Split-half reliability of each summary, within site and TR.
  columns:
    method: *method
    feature: The summary
    n: Subjects whose halves are long enough
    r: Correlation of first and second halves
    spearman_brown: The reliability that this implies for a whole scan
statistics/retest:
  description: Test–retest reliability of each summary across sessions, within site and TR.
  columns:
    method: *method
    feature: The summary
    n: Subjects with two or more sessions
    n_sessions: Their sessions in all
    icc: The intraclass correlation of single sessions, ICC(3,1)
    icc_low: Lower end of its 95% interval
    icc_high: Upper end of its 95% interval
statistics/*_cells:
  description: A method's test of every edge of every state. All these cells are one family.
  columns:
    contrast: *contrast
    state: The state's number
    region_1: One end of the edge
    region_2: The other end
    effect: *effect
    t: *t
    p: *p
    q: *q
    t_plain: *t_plain
    p_plain: *p_plain
    q_plain: *q_plain
    p_familywise: *familywise
    effect_low: *low
    effect_high: *high
    d: *d
    df: *df
    f: *f
    n: *n
    n_scans: *n_scans
    n_paired: *n_paired
