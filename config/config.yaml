# Every setting of dynconn, at its default. A config needs only the lines that differ.

# A sheet, a BIDS derivatives folder or an ABIDE download; null simulates a cohort.
scans: null

# The folder at which a sheet's paths start, if it is not the sheet's own.
paths_from: null

# Builds `path` from the sheet's columns, as in `Training/{Subj}/timeseries_aal.csv`.
path_pattern: null

# A table of groups and covariates by subject.
participants: null

# Your names for the known columns, such as `{group: diagnosis}`.
columns: {}

# Codes that mean missing: `[-999, pending]`, or by column as in `{mood: [-1, -3]}`.
missing_values: []

# Columns whose numbers are codes and not amounts.
categories: []

# BIDS entities to keep, such as `{task: rest, feature: corrMatrix1}`.
select: {}

# Download this public cohort into the folder `scans` first; `select` narrows it.
fetch: null

# The reference group.
control: control

# Seconds between frames, for scans whose sheet row or sidecar gives none.
tr: null

# Which axis of a series is time, where the files leave it open.
layout: null

# Which axis of a cohort's array the column `slice` counts, where its shape leaves it open.
slice_axis: null

# Which regions are analysed.
regions:
  # Analyse only these: domains, names with `*` for any text, numbers, or ranges as `1-400`.
  keep: null
  # Leave these out.
  drop: []

# The folder for all that a run writes, logs included.
results: results

# Go on although `results` holds another cohort's results, which move to `superseded/`.
replace_cohort: false

# What to run. Also: `sensitivity`, `discrete`, `hmm`, `caps`, `leida`, `variability`, `changes`,
# `lags`, `prediction`, `conditions`, `synchrony`, `regressors`.
analyses: [thermodynamics, events, states, synthetic, static]

# Folders or installed packages that each declare a method of your own.
plugins: []

# A table of your own features to test: `scan`, and a column for each.
features: null

# An earlier run's results: its fitted models are applied, and the effects are compared.
discovery: null

# Other values to test under, one at a time, such as `{states.window_seconds: [30, 60]}`.
robustness: {}

# About how many scans share a job; 1 gives one job a scan.
scans_per_job: auto

# Seed of every random draw.
seed: 0

# Which scans, regions and windows are used.
cohort:
  # Stop when more than this share of the scans, or of the regions, would be excluded.
  max_excluded_share: 0.25
  # Let the same series stand under several names, as in a test of speed.
  allow_copies: false
  # A window is used when it has this share of its frames, and at least five.
  window_coverage: 0.8
  # The tested column. Differences between its values in length or censoring are evened out.
  match_on: group
  # Cut scans to one length if length explains over this share of the variance of `match_on`.
  length_confounding: 0.8

# From images to regional series.
images:
  # A label image (NIfTI or dlabel); each region's series is its mean.
  atlas: null
  # Maps of networks (4-D NIfTI or dscalar), such as NeuroMark, for constrained ICA.
  template: null
  # Find this many networks in the cohort's own images, by group ICA.
  components: null
  # Random starts of the group ICA. The one that agrees best with the others is kept.
  restarts: 10
  # Maps of known networks, such as NeuroMark. Each component gets its best match among them.
  reference: null
  # Names and domains of the reference's networks.
  reference_labels: null
  # Test the subjects' maps voxel by voxel: true for all networks, or a list of their numbers.
  voxel_tests: false
  # In those tests, neighbouring voxels with an uncorrected p below this form a cluster.
  cluster_p: 0.001
  # Names and domains of the regions, also of plain series. Any that it lacks are left out.
  labels: null
  # A brain mask for all scans. By default, ICA uses the voxels that nearly all scans cover.
  mask: null
  # The space that scans and atlas share, where their file names omit it or disagree.
  space: null
  # A region is missing in a scan that has signal in less than this share of it.
  min_coverage: 0.5
  # The share of the atlas or template that must lie on the scan's brain.
  min_overlap: 0.7
  # Voxels brighter than this multiple of the image's mean count as brain in quality control.
  brain_intensity: 0.9

# Cleaning of raw scans.
cleaning:
  # Exclude a scan whose head strays more millimetres along an axis; null never does.
  max_translation: 3.0
  # Exclude a scan whose head turns more degrees about an axis; null never does.
  max_rotation: 3.0
  # The group's mask is the voxels in more than this share of the scans' masks.
  mask_agreement: 0.9
  # Millimetres of brain that count as its top and its bottom: ten slices of 3 mm.
  mask_slab: 30.0
  # Least correlation of a scan's mask with the group's at the top; -1 lets all pass.
  min_mask_top: 0.75
  # The same at the bottom.
  min_mask_bottom: 0.55
  # The same over the whole image.
  min_mask_whole: 0.8
  # Frames to drop from the start of a raw scan; more where fMRIPrep marks more as non-steady.
  drop_frames: 0
  # Width (FWHM) in millimetres of the Gaussian applied to a volume before ICA; 0 for none.
  smoothing: 6.0
  # Clip each series at this many robust SDs about its trend; null for no clipping.
  despike: 4.0
  # Cut-off in Hz for the series and the regressors; null for no filter.
  low_pass: 0.15
  # Order of the Butterworth filter, which runs forwards and backwards.
  filter_order: 5
  # Degree of the polynomial trend that is removed.
  trend_degree: 3
  # Remove the six motion parameters and their derivatives.
  regress_motion: true
  # Who wrote the motion files that have no header, where their names do not tell.
  motion_format: null
  # Further columns of the confounds to remove, such as `[csf, white_matter]`.
  regressors: []
  # Frames that move more millimetres (framewise displacement) become missing; null keeps all.
  censor_fd: null
  # Millimetres that turn rotations into framewise displacement.
  head_radius: 50.0

# Group tests.
statistics:
  # What to test: any column, an interaction such as `group:age`, or a list of these.
  variable: group
  # Each category's reference level, as in `{condition: awake}`. Numbers become categories.
  reference: {}
  # Levels in order, as in `{condition: [awake, light, deep]}`. Three or more add a trend.
  levels: {}
  # The only primary tests, each as `{feature: leida.fraction_1, direction: greater}`.
  hypotheses: []
  # Test only the edges that touch these domains or regions; `A × B` is those between two.
  edges: null
  # Test each level against the reference, or `all` pairs of levels and one omnibus test.
  pairs: reference
  # Test only these scans, as in `{group: ASD}` or `{site: [A, B]}`. Nothing is fitted again.
  subset: {}
  # A column that joins people who are not independent, such as `family`.
  cluster: null
  # `auto`: site, tr, age, sex, mean_fd, windows, missing_share, group. Or as in `[auto, iq]`.
  covariates: auto
  # Permutations for family-wise p-values.
  permutations: 1000
  # Surrogates that every scan gets for each method.
  surrogate_draws: 2
  # Further surrogates that each scan gets where a finding's verdict is close.
  finding_draws: 64

# The cohort that is simulated when `scans` is null.
simulation:
  # Scans in each simulated group, split between two sites.
  scans_per_group: 24
  # Simulated patient groups, each with its own planted effect.
  patient_groups: 1
  # Regions in a simulated scan.
  regions: 40
  # Frames in a simulated scan.
  frames: 240
  # Size of the planted group differences; 0 plants none.
  effect: 1.0

# Graph thermodynamics.
thermodynamics:
  # Window length in frames.
  window: 5
  # Frames from one window to the next.
  step: 1
  # Two regions share an edge where their correlation is above this.
  threshold: 0.5
  # How many of the largest Laplacian eigenvalues enter the entropy.
  alpha: 20
  # Keep each edge's correlation as its weight.
  weighted: false
  # `local` is scikit-image's 7 × 7 SSIM; `global` is the paper's one-window formula.
  ssim: local

# Reconfiguration events.
events:
  # A window is an event when its SSIM is below this quantile of its scan.
  quantiles: [0.05, 0.07, 0.1]
  # Tolerance around an event, in windows.
  lag: 2
  # `widen` makes windows near an event positives; `pool` takes each score's local maximum.
  rule: widen
  # Test each scan's MCC with this many shuffles. Default: every circular shift.
  shuffles: null
  # Clusters of the k-means baseline.
  clusters: 4
  # Surrogates of each kind for each scan; their scores are averaged.
  surrogate_draws: 1

# Sensitivity of the event scores.
sensitivity:
  # Window lengths to try at the main threshold, in frames.
  windows: [5, 10, 15]
  # Thresholds to try at the main window length.
  thresholds: [0.4, 0.5, 0.6]
  # Values of α at which events are scored.
  alphas: [5, 10, 20, 30]
  # Values of α at which ΔS is compared with the change in von Neumann entropy.
  alignment_alphas: [20, 40, 60, 100]

# Overlapping states.
states:
  # Window length in seconds; it becomes frames scan by scan, rounded half up.
  window_seconds: 45.0
  # σ in seconds of the Gaussian that rounds the window's ends; null keeps it rectangular.
  taper_seconds: null
  # How many states to fit. A given `template` brings its own number.
  count: 15
  # Use only each scan's first windows, so that scans are of one length.
  max_windows: null
  # An earlier run's `template.npy`, to apply in place of fitting one.
  template: null
  # Infomax runs. As many are added, up to ten times in all, until most of them agree.
  restarts: 10
  # From this many scans, the template's passes over the cohort are shared among many jobs.
  parallel_from_scans: 10000
  # Two states converge within this distance. Default: the template's, or the 25th percentile.
  epsilon: null
  # Two states diverge from this distance. Default: the template's, or the 75th percentile.
  theta: null
  # A state counts towards density where its absolute loading is above this.
  density_threshold: 0.06
  # Clusters of the scans' density histograms.
  density_clusters: 3
  # Multiples of ε, θ and the density threshold at which the findings are tested again.
  sweep: [0.5, 0.75, 1.0, 1.5, 2.0]
  # How many discrete k-means states to fit; `auto` takes the most stable number from 2 to 10.
  discrete_count: 5
  # The distance between windows. With `cityblock`, the centroids are medians.
  discrete_distance: euclidean
  # Cluster Fisher's z in place of the correlations.
  discrete_fisher_z: false
  # Starts of k-means, of which the best is kept.
  discrete_restarts: 4
  # Run the starts only on windows where the SD over edges peaks, then continue on all.
  discrete_exemplars: false

# Hidden Markov model.
hmm:
  # How many states to fit; `auto` takes the most stable number from 2 to 10.
  count: 6
  # With more regions than this, the model is fitted to this many principal components.
  components: 30
  # Short fits from different starts, of which the most likely is continued.
  restarts: 8

# Co-activation patterns.
caps:
  # How many patterns to fit; `auto` takes the most stable number from 2 to 10.
  count: 6
  # The distance between frames. Euclidean patterns mostly track the global signal.
  distance: correlation
  # Regions or domains. Only the frames in which they are active are clustered; null for all.
  seed: null
  # The seed is active where its mean signal is this many SDs above its mean over the scan.
  threshold: 1.0
  # Starts of k-means, of which the best is kept.
  restarts: 20

# LEiDA.
leida:
  # How many states to fit; `auto` takes the most stable number from 2 to 10.
  count: 6
  # The band in Hz that is kept before phases are taken; null for no filter.
  band: [0.01, 0.1]
  # The distance between leading eigenvectors. With `cityblock`, the centroids are medians.
  distance: cosine
  # Starts of k-means, of which the best is kept.
  restarts: 20

# Variability.
variability:
  # Window length in seconds; it becomes frames scan by scan, rounded half up.
  window_seconds: 45.0
  # σ in seconds of the Gaussian that rounds the window's ends; null keeps it rectangular.
  taper_seconds: null

# Change points.
changes:
  # About how much time on each side of a frame is compared. At most the length of a state.
  window_seconds: 90.0
  # A peak is a change point where its p, corrected over the whole scan, is below this.
  level: 0.05
  # The most phase surrogates that one scan's peaks are tested against.
  draws: 99

# Synthetic graphs.
synthetic:
  # Nodes in a graph.
  nodes: 80
  # Communities in a graph.
  blocks: 4
  # Windows in each of the three segments.
  segment: 15
  # Tolerance around a change, in windows.
  lag: 1
  # How many of the largest Laplacian eigenvalues enter the entropy.
  alpha: 20
  # Series drawn for each cell of the grid in one sweep.
  repeats: 5
  # Passes over the grid.
  sweeps: 4
  # Edge probability within and between communities in the outer segments.
  base: [0.3, 0.05]
  # R1: the middle segment's probabilities, with the total weight held.
  rewirings: [[0.25, 0.1], [0.2, 0.15], [0.4, 0.05], [0.45, 0.15]]
  # R2: factors on the middle segment's weights.
  gains: [1.1, 1.25, 1.5, 2.0]
  # R3: the middle segment's probabilities, each tried with each of `mixed_gains`.
  mixed_rewirings: [[0.27, 0.08], [0.25, 0.1]]
  # R3: factors on the middle segment's weights.
  mixed_gains: [1.25, 1.5]
  # Whether the main table's R2 draws each window afresh or keeps one wiring. Both are run.
  wiring: fresh
  # σ of the log-normal degree factors and weights.
  spread: 0.25
  # σ of the log-normal noise on the weights of a fixed wiring.
  weight_noise: 0.05

# Whole patterns.
patterns:
  # The |t| that an edge must exceed to be part of a subnetwork. Choose it beforehand.
  subnetwork_threshold: 3.0

# Prediction.
prediction:
  # Stratified folds, for a cohort whose sites cannot be left out one by one.
  folds: 5
  # From this many scans, the models are fitted by 8 jobs.
  parallel_from_scans: 10000

# Known conditions.
conditions:
  # A BIDS events table for every scan that has none of its own.
  events: null
  # The column of the events tables that names the conditions.
  column: trial_type
  # Values of that column that are no condition, such as instructions.
  ignore: []
  # Trials of one condition form a block when at most this time, or one frame, lies between.
  max_gap_seconds: 6.0
  # How long blood flow lags behind an event; 0 if the onsets already allow for it.
  delay_seconds: 5.0
  # A change score should be high within this time of a boundary between two conditions.
  tolerance_seconds: 12.0
