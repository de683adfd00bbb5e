# Overlapping states. `make generated` writes this from dynconn.methods.states.


rule fit_states:
    """Fit the model to the cohort, or take it from an earlier run."""
    input:
        session.reads(
            "fit_states",
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            "work/states/search_6/search.zip",
        ),
    output:
        *session.writes(
            "fit_states",
            "work/states/model/model.zip",
        ),
    log:
        session.log("fit_states"),
    conda:
        session.environment
    resources:
        **session.resources("fit_states"),
    shell:
        session.command


rule transform_states:
    """Turn each scan into values over time."""
    input:
        session.reads(
            "transform_states",
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            "work/states/model/model.zip",
        ),
    output:
        *session.writes(
            "transform_states",
            "work/states/courses/{batch}.zip",
        ),
    log:
        session.log("transform_states"),
    conda:
        session.environment
    resources:
        **session.resources("transform_states"),
    shell:
        session.command


rule measure_states:
    """Publish the method's tables."""
    input:
        session.reads(
            "measure_states",
            "work/cohort/selection.json",
            "work/states/model/model.zip",
            "work/states/courses/{batch}.zip",
        ),
    output:
        *session.writes(
            "measure_states",
            "states/metrics",
            "states/loadings",
            "states/states",
            "states/fit",
            "states/density",
            "states/distances",
            "states/convergence_pairs",
            "states/divergence_pairs",
            "states/meta_states",
            "states/domains",
            "states/template.npy",
            "states/template.json",
        ),
    log:
        session.log("measure_states"),
    conda:
        session.environment
    resources:
        **session.resources("measure_states"),
    shell:
        session.command


rule sum_template_pass_1:
    """Make one part of a pass over a large cohort, for the template."""
    input:
        session.reads(
            "sum_template_pass_1",
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
        ),
    output:
        *session.writes(
            "sum_template_pass_1",
            "work/states/pass_1/{batch}.zip",
        ),
    log:
        session.log("sum_template_pass_1"),
    conda:
        session.environment
    resources:
        **session.resources("sum_template_pass_1"),
    shell:
        session.command


rule end_template_pass_1:
    """Add up the parts of that pass, and prepare the next."""
    input:
        session.reads(
            "end_template_pass_1",
            "work/cohort/selection.json",
            "work/states/pass_1/{batch}.zip",
        ),
    output:
        *session.writes(
            "end_template_pass_1",
            "work/states/search_1/search.zip",
        ),
    log:
        session.log("end_template_pass_1"),
    conda:
        session.environment
    resources:
        **session.resources("end_template_pass_1"),
    shell:
        session.command


rule sum_template_pass_2:
    """Make one part of a pass over a large cohort, for the template."""
    input:
        session.reads(
            "sum_template_pass_2",
            "work/cohort/selection.json",
            "work/states/search_1/search.zip",
            "work/series/{batch}.zip",
        ),
    output:
        *session.writes(
            "sum_template_pass_2",
            "work/states/pass_2/{batch}.zip",
        ),
    log:
        session.log("sum_template_pass_2"),
    conda:
        session.environment
    resources:
        **session.resources("sum_template_pass_2"),
    shell:
        session.command


rule end_template_pass_2:
    """Add up the parts of that pass, and prepare the next."""
    input:
        session.reads(
            "end_template_pass_2",
            "work/cohort/selection.json",
            "work/states/search_1/search.zip",
            "work/states/pass_2/{batch}.zip",
        ),
    output:
        *session.writes(
            "end_template_pass_2",
            "work/states/search_2/search.zip",
        ),
    log:
        session.log("end_template_pass_2"),
    conda:
        session.environment
    resources:
        **session.resources("end_template_pass_2"),
    shell:
        session.command


rule sum_template_pass_3:
    """Make one part of a pass over a large cohort, for the template."""
    input:
        session.reads(
            "sum_template_pass_3",
            "work/cohort/selection.json",
            "work/states/search_2/search.zip",
            "work/series/{batch}.zip",
        ),
    output:
        *session.writes(
            "sum_template_pass_3",
            "work/states/pass_3/{batch}.zip",
        ),
    log:
        session.log("sum_template_pass_3"),
    conda:
        session.environment
    resources:
        **session.resources("sum_template_pass_3"),
    shell:
        session.command


rule end_template_pass_3:
    """Add up the parts of that pass, and prepare the next."""
    input:
        session.reads(
            "end_template_pass_3",
            "work/cohort/selection.json",
            "work/states/search_2/search.zip",
            "work/states/pass_3/{batch}.zip",
        ),
    output:
        *session.writes(
            "end_template_pass_3",
            "work/states/search_3/search.zip",
        ),
    log:
        session.log("end_template_pass_3"),
    conda:
        session.environment
    resources:
        **session.resources("end_template_pass_3"),
    shell:
        session.command


rule sum_template_pass_4:
    """Make one part of a pass over a large cohort, for the template."""
    input:
        session.reads(
            "sum_template_pass_4",
            "work/cohort/selection.json",
            "work/states/search_3/search.zip",
            "work/series/{batch}.zip",
        ),
    output:
        *session.writes(
            "sum_template_pass_4",
            "work/states/pass_4/{batch}.zip",
        ),
    log:
        session.log("sum_template_pass_4"),
    conda:
        session.environment
    resources:
        **session.resources("sum_template_pass_4"),
    shell:
        session.command


rule end_template_pass_4:
    """Add up the parts of that pass, and prepare the next."""
    input:
        session.reads(
            "end_template_pass_4",
            "work/cohort/selection.json",
            "work/states/search_3/search.zip",
            "work/states/pass_4/{batch}.zip",
        ),
    output:
        *session.writes(
            "end_template_pass_4",
            "work/states/search_4/search.zip",
        ),
    log:
        session.log("end_template_pass_4"),
    conda:
        session.environment
    resources:
        **session.resources("end_template_pass_4"),
    shell:
        session.command


rule sum_template_pass_5:
    """Make one part of a pass over a large cohort, for the template."""
    input:
        session.reads(
            "sum_template_pass_5",
            "work/cohort/selection.json",
            "work/states/search_4/search.zip",
            "work/series/{batch}.zip",
        ),
    output:
        *session.writes(
            "sum_template_pass_5",
            "work/states/pass_5/{batch}.zip",
        ),
    log:
        session.log("sum_template_pass_5"),
    conda:
        session.environment
    resources:
        **session.resources("sum_template_pass_5"),
    shell:
        session.command


rule end_template_pass_5:
    """Add up the parts of that pass, and prepare the next."""
    input:
        session.reads(
            "end_template_pass_5",
            "work/cohort/selection.json",
            "work/states/search_4/search.zip",
            "work/states/pass_5/{batch}.zip",
        ),
    output:
        *session.writes(
            "end_template_pass_5",
            "work/states/search_5/search.zip",
        ),
    log:
        session.log("end_template_pass_5"),
    conda:
        session.environment
    resources:
        **session.resources("end_template_pass_5"),
    shell:
        session.command


rule sum_template_pass_6:
    """Make one part of a pass over a large cohort, for the template."""
    input:
        session.reads(
            "sum_template_pass_6",
            "work/cohort/selection.json",
            "work/states/search_5/search.zip",
            "work/series/{batch}.zip",
        ),
    output:
        *session.writes(
            "sum_template_pass_6",
            "work/states/pass_6/{batch}.zip",
        ),
    log:
        session.log("sum_template_pass_6"),
    conda:
        session.environment
    resources:
        **session.resources("sum_template_pass_6"),
    shell:
        session.command


rule end_template_pass_6:
    """Add up the parts of that pass, and prepare the next."""
    input:
        session.reads(
            "end_template_pass_6",
            "work/cohort/selection.json",
            "work/states/search_5/search.zip",
            "work/states/pass_6/{batch}.zip",
        ),
    output:
        *session.writes(
            "end_template_pass_6",
            "work/states/search_6/search.zip",
        ),
    log:
        session.log("end_template_pass_6"),
    conda:
        session.environment
    resources:
        **session.resources("end_template_pass_6"),
    shell:
        session.command


rule compare_states:
    """Test the summaries at other thresholds, and the distances bin by bin."""
    input:
        session.reads(
            "compare_states",
            "cohort/roster",
            "states/metrics",
            "states/distances",
            "work/states/courses/{batch}.zip",
        ),
    output:
        *session.writes(
            "compare_states",
            "states/sweep",
            "statistics/sweep",
            "statistics/distances",
        ),
    log:
        session.log("compare_states"),
    conda:
        session.environment
    resources:
        **session.resources("compare_states"),
    shell:
        session.command


rule compare_similarity:
    """Set the likeness of scans' states to the template beside their surrogates'."""
    input:
        session.reads(
            "compare_similarity",
            "work/states/courses/{batch}.zip",
            "work/states/surrogates/{batch}.zip",
        ),
    output:
        *session.writes(
            "compare_similarity",
            "states/similarity",
        ),
    log:
        session.log("compare_similarity"),
    conda:
        session.environment
    resources:
        **session.resources("compare_similarity"),
    shell:
        session.command


rule store_windows:
    """Save one scan's windowed connectivity. This runs only when its file is named."""
    input:
        session.reads(
            "store_windows",
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
        ),
    output:
        *session.writes(
            "store_windows",
            "windows/{scan}.npy",
        ),
    log:
        session.log("store_windows"),
    conda:
        session.environment
    resources:
        **session.resources("store_windows"),
    shell:
        session.command


rule store_scan_states:
    """Save one scan's own states. This runs only when its file is named."""
    input:
        session.reads(
            "store_scan_states",
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            "work/states/courses/{batch}.zip",
        ),
    output:
        *session.writes(
            "store_scan_states",
            "states/scans/{scan}.npy",
        ),
    log:
        session.log("store_scan_states"),
    conda:
        session.environment
    resources:
        **session.resources("store_scan_states"),
    shell:
        session.command


rule transform_surrogates_states:
    """Apply the method to each scan's phase surrogates, and to its halves."""
    input:
        session.reads(
            "transform_surrogates_states",
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            "work/states/model/model.zip",
        ),
    output:
        *session.writes(
            "transform_surrogates_states",
            "work/states/surrogates/{batch}.zip",
        ),
    log:
        session.log("transform_surrogates_states"),
    conda:
        session.environment
    resources:
        **session.resources("transform_surrogates_states"),
    shell:
        session.command


rule transform_second_surrogates_states:
    """Apply the method to as many surrogates again, for the known conditions."""
    input:
        session.reads(
            "transform_second_surrogates_states",
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            "work/states/model/model.zip",
        ),
    output:
        *session.writes(
            "transform_second_surrogates_states",
            "work/states/second/surrogates/{batch}.zip",
        ),
    log:
        session.log("transform_second_surrogates_states"),
    conda:
        session.environment
    resources:
        **session.resources("transform_second_surrogates_states"),
    shell:
        session.command


rule check_states:
    """Summarise each scan, its surrogates and its halves."""
    input:
        session.reads(
            "check_states",
            "work/states/courses/{batch}.zip",
            "work/states/surrogates/{batch}.zip",
            "states/metrics",
            "states/loadings",
            "states/states",
            "states/fit",
            "states/density",
            "states/distances",
            "states/convergence_pairs",
            "states/divergence_pairs",
            "states/meta_states",
            "states/domains",
            "states/template.npy",
            "states/template.json",
        ),
    output:
        *session.writes(
            "check_states",
            "states/checks",
        ),
    log:
        session.log("check_states"),
    conda:
        session.environment
    resources:
        **session.resources("check_states"),
    shell:
        session.command


rule examine_edges_states:
    """In a large cohort, test one block of the edges of the method's maps."""
    input:
        session.reads(
            "examine_edges_states",
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            "cohort/roster",
            "work/states/model/model.zip",
            "work/states/courses/{batch}.zip",
        ),
    output:
        *session.writes(
            "examine_edges_states",
            "work/states/edge_blocks/{batch}.zip",
        ),
    log:
        session.log("examine_edges_states"),
    conda:
        session.environment
    resources:
        **session.resources("examine_edges_states"),
    shell:
        session.command


rule compare_edges_states:
    """Test the edges of the method's maps: one by one, by subnetwork and as a whole."""
    input:
        session.reads(
            "compare_edges_states",
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            "cohort/roster",
            "work/states/model/model.zip",
            "work/states/courses/{batch}.zip",
            "work/states/edge_blocks/{batch}.zip",
        ),
    output:
        *session.writes(
            "compare_edges_states",
            "statistics/state_cells.tsv.gz",
            "work/states/edge_tests/maps.zip",
        ),
    log:
        session.log("compare_edges_states"),
    conda:
        session.environment
    resources:
        **session.resources("compare_edges_states"),
    shell:
        session.command


rule draw_states:
    """Draw each figure for the screen and for print, with the table that it shows."""
    input:
        session.reads(
            "draw_states",
            "<results>",
        ),
    output:
        *session.writes(
            "draw_states",
            "figures/states.png",
            "figures/states.pdf",
            "figures/states",
            "figures/state_anatomy.png",
            "figures/state_anatomy.pdf",
            "figures/state_anatomy",
            "figures/state_quality.png",
            "figures/state_quality.pdf",
            "figures/state_quality",
            "figures/distances.png",
            "figures/distances.pdf",
            "figures/distances",
            "figures/state_pairs.png",
            "figures/state_pairs.pdf",
            "figures/state_pairs",
            "figures/threshold_sweep.png",
            "figures/threshold_sweep.pdf",
            "figures/threshold_sweep",
            "figures/density.png",
            "figures/density.pdf",
            "figures/density",
            "figures/density_differences.png",
            "figures/density_differences.pdf",
            "figures/density_differences",
            "figures/occupancy.png",
            "figures/occupancy.pdf",
            "figures/occupancy",
            "figures/meta_states.png",
            "figures/meta_states.pdf",
            "figures/meta_states",
            "figures/state_cells.png",
            "figures/state_cells.pdf",
            "figures/state_cells",
            "figures/connectograms.png",
            "figures/connectograms.pdf",
            "figures/connectograms",
        ),
    log:
        session.log("draw_states"),
    conda:
        session.environment
    resources:
        **session.resources("draw_states"),
    shell:
        session.command


rule draw_scan_states:
    """Draw one scan. This runs only when its figure is named."""
    input:
        session.reads(
            "draw_scan_states",
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            "cohort/roster",
            "work/states/courses/{batch}.zip",
        ),
    output:
        *session.writes(
            "draw_scan_states",
            "figures/states/{scan}.png",
            "figures/states/{scan}.pdf",
            "figures/states/{scan}",
        ),
    log:
        session.log("draw_scan_states"),
    conda:
        session.environment
    resources:
        **session.resources("draw_scan_states"),
    shell:
        session.command


rule states:
    input:
        session.target("states"),
