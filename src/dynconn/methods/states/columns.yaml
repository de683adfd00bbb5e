states/metrics:
  description: Each scan's summaries of its overlapping states.
  columns:
    convergence: &convergence Share of windows in which two states' loadings are within ε, averaged over pairs
    divergence: &divergence Share of windows in which two states' loadings are θ or more apart, averaged over pairs
    density: &density Mean number of strong states in a window
    occupancy_#: Windows in which this state has the largest absolute loading [%]
states/loadings:
  description: How strongly each state is present in each used window.
  columns:
    window: The window's first frame, counted from 0
    state_#: The calibrated loading [correlation]
states/states:
  description: How far each template state can be trusted.
  columns:
    state: The state's number
    explained_variance: Its share of the variance of the cohort that it was fitted on
    stability: Mean |r| with its match in the other restarts
    lowest_agreement: Lowest |r| with its match in another restart
    similarity: Mean r between a scan's own version and the template
    chance_similarity: &chance The similarity that pure noise reaches
    at_start: Share of the scans in whose first window it is the strongest
    at_end: Share of the scans in whose last window it is the strongest
states/fit:
  description: How well the states describe each scan.
  columns:
    windows: Windows used
    loading_sd: SD of all the scan's loadings [correlation]
    explained_variance: Share of the variance of its demeaned windows that the states explain
    chance_similarity: *chance
    similarity_#: r between the scan's own state and the template's
states/convergence_pairs:
  description: Convergence of every pair of states.
  columns:
    states_#_#: Share of windows in which the two loadings are within ε
states/divergence_pairs:
  description: Divergence of every pair of states.
  columns:
    states_#_#: Share of windows in which the two loadings are θ or more apart
states/density:
  description: Each scan's density histogram, and its cluster.
  columns:
    cluster: The histogram's k-means cluster, numbered by rising density
    strong_#: Share of windows with this many strong states
states/meta_states:
  description: Each scan's path through the meta-states, which are its loadings cut into signed quartiles.
  columns:
    distinct: How many different meta-states it visits
    changes: How often the meta-state changes from one window to the next, not counting gaps
    span: The largest city-block distance between two of its meta-states [levels]
    path: The sum of the city-block distances between successive meta-states [levels]
    distinct_per_window: "`distinct` over the number of windows"
    changes_per_step: "`changes` over the number of steps from one window to the next"
    path_per_step: "`path` over the number of steps [levels]"
states/distances:
  description: The distances between loadings, in equal bins from 0 to the sidecar's `longest_distance`.
  columns:
    bin_#: Share of the scan's distances in this bin
states/sweep:
  description: The summaries at other thresholds.
  columns:
    factor: The multiple of ε, θ and the density threshold
    convergence: *convergence
    divergence: *divergence
    density: *density
states/similarity:
  description: How like the template the scans' own states are, beside their surrogates' states.
  columns:
    state: The state's number
    observed: Mean r between a scan's own version and the template
    phase: The same for the scans' phase surrogates
states/domains:
  description: Each scan's own states by pair of domains. It has no columns without domains.
  columns:
    "*": Mean over the edges of these two domains [SDs]
statistics/sweep:
  description: The state summaries' tests at other thresholds.
  like: statistics/tests
  columns:
    factor: The multiple of the threshold used
    threshold: ε, θ or the density threshold [correlation]
statistics/distances:
  description: The groups' difference in each bin of the distances between loadings.
  like: statistics/tests
