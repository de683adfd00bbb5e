hmm/metrics:
  description: Each scan's visits to the states of the hidden Markov model.
  columns:
    fraction_#: Share of the scan's frames or windows in this state
    dwell_#: Mean length of a visit, which a gap ends; missing for a state never visited [s]
    transitions: Changes of state, not counting those across a gap [per minute]
hmm/labels: &labels
  description: The state of each frame that has one.
  columns:
    frame: The frame, counted from 0
    state: The state, counted from 1; 0 where the seed of the co-activation patterns is below its threshold
hmm/transitions: &transitions
  description: Each scan's transition matrix.
  columns:
    from_#_to_#: Probability of the second state one step after the first; missing if no step follows the first
hmm/stability: &stability
  description: >-
    How common and how reproducible each state is. The sidecar has the shares of scans that are
    `always_in_one_state`, and `nearly_always_in_one_state` (90% of the time), and of how many
    `steps` (frames or windows in a state) `fitted_steps` went into the fit.
  columns:
    state: The state's number
    fraction: Its share of all the cohort's frames or windows
    visited_by: Share of the scans that visit it
    restart_agreement: Mean overlap with its match in the other starts [Dice]
    half_agreement: Overlap between its versions in separate fits to two halves of the subjects [Dice]
    at_start: Share of the scans that start in it
    at_end: Share of the scans that end in it
hmm/count_curve: &count_curve
  description: What each number of states scored. It has no rows unless the count is `auto`.
  columns:
    count: The number of states
    least_agreement: Overlap between halves of the subjects for the least stable state [Dice]
    mean_agreement: The same for the average state [Dice]
    silhouette: Mean silhouette of the clusters; missing for the hidden Markov model
caps/labels: *labels
caps/transitions: *transitions
caps/stability: *stability
caps/count_curve: *count_curve
leida/labels: *labels
leida/transitions: *transitions
leida/stability: *stability
leida/count_curve: *count_curve
states/discrete_transitions: *transitions
states/discrete_stability: *stability
states/discrete_count_curve: *count_curve
