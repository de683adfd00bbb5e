statistics/replication:
  description: The tests that this cohort shares with the `discovery` cohort, side by side and pooled.
  columns:
    contrast: What is compared, by the name that it has in both cohorts
    family: The family of features
    feature: The feature
    role: "`primary` or `exploratory`, in the discovery cohort"
    discovery_n: Subjects, in the discovery cohort
    discovery_n_paired: Subjects who are compared with themselves, in the discovery cohort; n/a between subjects
    discovery_effect: The adjusted effect, in the discovery cohort
    discovery_effect_low: Lower end of its 95% interval, in the discovery cohort
    discovery_effect_high: Upper end of its 95% interval, in the discovery cohort
    discovery_t: Its t, in the discovery cohort
    discovery_p: Its two-sided p, in the discovery cohort
    discovery_q: Its q (`q_primary` for a primary test), in the discovery cohort
    replication_n: Subjects, in this cohort
    replication_n_paired: Subjects who are compared with themselves, in this cohort; n/a between subjects
    replication_effect: The adjusted effect, in this cohort
    replication_effect_low: Lower end of its 95% interval, in this cohort
    replication_effect_high: Upper end of its 95% interval, in this cohort
    replication_t: Its t, in this cohort
    replication_p: Its two-sided p, in this cohort
    replication_q: Its q (`q_primary` for a primary test), in this cohort
    q_replicated: For a finding of the discovery cohort, this cohort's one-sided test in its direction, with FDR over the family's findings
    p_difference: Welch's test of whether the two effects differ
    pooled_effect: The mean of both effects, each weighted by one over its variance
    pooled_effect_low: Lower end of its 95% interval. This and the columns below are n/a for a finding of the discovery cohort, whose effect was picked for its size.
    pooled_effect_high: Upper end of its 95% interval
    pooled_p: Its two-sided p
    pooled_q: Its q within the contrast and family
