# Overlapping states. `make generated` writes this from dynconn.methods.states.


rule fit_states:
    """Fit the model to the cohort, or take it from an earlier run."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            "work/states/search_6/search.zip",
            step="fit_states",
        ),
    output:
        writes("work/states/model/model.zip", step="fit_states"),
    log:
        log_of("fit_states"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("fit_states"),
    shell:
        RUN_STEP


rule transform_states:
    """Turn each scan into values over time."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            "work/states/model/model.zip",
            step="transform_states",
        ),
    output:
        writes("work/states/courses/{batch}.zip", step="transform_states"),
    log:
        log_of("transform_states"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("transform_states"),
    shell:
        RUN_STEP


rule measure_states:
    """Publish the method's tables."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/states/model/model.zip",
            "work/states/courses/{batch}.zip",
            step="measure_states",
        ),
    output:
        writes(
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
            step="measure_states",
        ),
    log:
        log_of("measure_states"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("measure_states"),
    shell:
        RUN_STEP


rule sum_template_pass_1:
    """Make one part of a pass over a large cohort, for the template."""
    input:
        reads("work/cohort/selection.json", "work/series/{batch}.zip", step="sum_template_pass_1"),
    output:
        writes("work/states/pass_1/{batch}.zip", step="sum_template_pass_1"),
    log:
        log_of("sum_template_pass_1"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("sum_template_pass_1"),
    shell:
        RUN_STEP


rule end_template_pass_1:
    """Add up the parts of that pass, and prepare the next."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/states/pass_1/{batch}.zip",
            step="end_template_pass_1",
        ),
    output:
        writes("work/states/search_1/search.zip", step="end_template_pass_1"),
    log:
        log_of("end_template_pass_1"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("end_template_pass_1"),
    shell:
        RUN_STEP


rule sum_template_pass_2:
    """Make one part of a pass over a large cohort, for the template."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/states/search_1/search.zip",
            "work/series/{batch}.zip",
            step="sum_template_pass_2",
        ),
    output:
        writes("work/states/pass_2/{batch}.zip", step="sum_template_pass_2"),
    log:
        log_of("sum_template_pass_2"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("sum_template_pass_2"),
    shell:
        RUN_STEP


rule end_template_pass_2:
    """Add up the parts of that pass, and prepare the next."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/states/search_1/search.zip",
            "work/states/pass_2/{batch}.zip",
            step="end_template_pass_2",
        ),
    output:
        writes("work/states/search_2/search.zip", step="end_template_pass_2"),
    log:
        log_of("end_template_pass_2"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("end_template_pass_2"),
    shell:
        RUN_STEP


rule sum_template_pass_3:
    """Make one part of a pass over a large cohort, for the template."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/states/search_2/search.zip",
            "work/series/{batch}.zip",
            step="sum_template_pass_3",
        ),
    output:
        writes("work/states/pass_3/{batch}.zip", step="sum_template_pass_3"),
    log:
        log_of("sum_template_pass_3"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("sum_template_pass_3"),
    shell:
        RUN_STEP


rule end_template_pass_3:
    """Add up the parts of that pass, and prepare the next."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/states/search_2/search.zip",
            "work/states/pass_3/{batch}.zip",
            step="end_template_pass_3",
        ),
    output:
        writes("work/states/search_3/search.zip", step="end_template_pass_3"),
    log:
        log_of("end_template_pass_3"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("end_template_pass_3"),
    shell:
        RUN_STEP


rule sum_template_pass_4:
    """Make one part of a pass over a large cohort, for the template."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/states/search_3/search.zip",
            "work/series/{batch}.zip",
            step="sum_template_pass_4",
        ),
    output:
        writes("work/states/pass_4/{batch}.zip", step="sum_template_pass_4"),
    log:
        log_of("sum_template_pass_4"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("sum_template_pass_4"),
    shell:
        RUN_STEP


rule end_template_pass_4:
    """Add up the parts of that pass, and prepare the next."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/states/search_3/search.zip",
            "work/states/pass_4/{batch}.zip",
            step="end_template_pass_4",
        ),
    output:
        writes("work/states/search_4/search.zip", step="end_template_pass_4"),
    log:
        log_of("end_template_pass_4"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("end_template_pass_4"),
    shell:
        RUN_STEP


rule sum_template_pass_5:
    """Make one part of a pass over a large cohort, for the template."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/states/search_4/search.zip",
            "work/series/{batch}.zip",
            step="sum_template_pass_5",
        ),
    output:
        writes("work/states/pass_5/{batch}.zip", step="sum_template_pass_5"),
    log:
        log_of("sum_template_pass_5"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("sum_template_pass_5"),
    shell:
        RUN_STEP


rule end_template_pass_5:
    """Add up the parts of that pass, and prepare the next."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/states/search_4/search.zip",
            "work/states/pass_5/{batch}.zip",
            step="end_template_pass_5",
        ),
    output:
        writes("work/states/search_5/search.zip", step="end_template_pass_5"),
    log:
        log_of("end_template_pass_5"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("end_template_pass_5"),
    shell:
        RUN_STEP


rule sum_template_pass_6:
    """Make one part of a pass over a large cohort, for the template."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/states/search_5/search.zip",
            "work/series/{batch}.zip",
            step="sum_template_pass_6",
        ),
    output:
        writes("work/states/pass_6/{batch}.zip", step="sum_template_pass_6"),
    log:
        log_of("sum_template_pass_6"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("sum_template_pass_6"),
    shell:
        RUN_STEP


rule end_template_pass_6:
    """Add up the parts of that pass, and prepare the next."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/states/search_5/search.zip",
            "work/states/pass_6/{batch}.zip",
            step="end_template_pass_6",
        ),
    output:
        writes("work/states/search_6/search.zip", step="end_template_pass_6"),
    log:
        log_of("end_template_pass_6"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("end_template_pass_6"),
    shell:
        RUN_STEP


rule compare_states:
    """Test the summaries at other thresholds, and the distances bin by bin."""
    input:
        reads(
            "cohort/roster",
            "states/metrics",
            "states/distances",
            "work/states/courses/{batch}.zip",
            step="compare_states",
        ),
    output:
        writes("states/sweep", "statistics/sweep", "statistics/distances", step="compare_states"),
    log:
        log_of("compare_states"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("compare_states"),
    shell:
        RUN_STEP


rule compare_similarity:
    """Set the likeness of scans' states to the template beside their surrogates'."""
    input:
        reads(
            "work/states/courses/{batch}.zip",
            "work/states/surrogates/{batch}.zip",
            step="compare_similarity",
        ),
    output:
        writes("states/similarity", step="compare_similarity"),
    log:
        log_of("compare_similarity"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("compare_similarity"),
    shell:
        RUN_STEP


rule store_windows:
    """Save one scan's windowed connectivity. This runs only when its file is named."""
    input:
        reads("work/cohort/selection.json", "work/series/{batch}.zip", step="store_windows"),
    output:
        writes("windows/{scan}.npy", step="store_windows"),
    log:
        log_of("store_windows"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("store_windows"),
    shell:
        RUN_STEP


rule store_scan_states:
    """Save one scan's own states. This runs only when its file is named."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            "work/states/model/model.zip",
            step="store_scan_states",
        ),
    output:
        writes("states/scans/{scan}.npy", step="store_scan_states"),
    log:
        log_of("store_scan_states"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("store_scan_states"),
    shell:
        RUN_STEP


rule transform_surrogates_states:
    """Apply the method to each scan's phase surrogates, and to its halves."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            "work/states/model/model.zip",
            step="transform_surrogates_states",
        ),
    output:
        writes("work/states/surrogates/{batch}.zip", step="transform_surrogates_states"),
    log:
        log_of("transform_surrogates_states"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("transform_surrogates_states"),
    shell:
        RUN_STEP


rule transform_second_surrogates_states:
    """Apply the method to as many surrogates again, for the known conditions."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            "work/states/model/model.zip",
            step="transform_second_surrogates_states",
        ),
    output:
        writes(
            "work/states/second/surrogates/{batch}.zip", step="transform_second_surrogates_states"
        ),
    log:
        log_of("transform_second_surrogates_states"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("transform_second_surrogates_states"),
    shell:
        RUN_STEP


rule check_states:
    """Summarise each scan, its surrogates and its halves."""
    input:
        reads(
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
            step="check_states",
        ),
    output:
        writes("states/checks", step="check_states"),
    log:
        log_of("check_states"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("check_states"),
    shell:
        RUN_STEP


rule examine_edges_states:
    """In a large cohort, test one block of the edges of the method's maps."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            "cohort/roster",
            "work/states/model/model.zip",
            "work/states/courses/{batch}.zip",
            step="examine_edges_states",
        ),
    output:
        writes("work/states/edge_blocks/{batch}.zip", step="examine_edges_states"),
    log:
        log_of("examine_edges_states"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("examine_edges_states"),
    shell:
        RUN_STEP


rule compare_edges_states:
    """Test the edges of the method's maps: one by one, by subnetwork and as a whole."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            "cohort/roster",
            "work/states/model/model.zip",
            "work/states/courses/{batch}.zip",
            "work/states/edge_blocks/{batch}.zip",
            step="compare_edges_states",
        ),
    output:
        writes(
            "statistics/state_cells.tsv.gz",
            "work/states/edge_tests/maps.zip",
            step="compare_edges_states",
        ),
    log:
        log_of("compare_edges_states"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("compare_edges_states"),
    shell:
        RUN_STEP


rule draw_states:
    """Draw each figure for the screen and for print, with the table that it shows."""
    input:
        reads("<results>", step="draw_states"),
    output:
        writes(
            *figure_files("states"),
            *figure_files("state_anatomy"),
            *figure_files("state_quality"),
            *figure_files("distances"),
            *figure_files("state_pairs"),
            *figure_files("threshold_sweep"),
            *figure_files("density"),
            *figure_files("density_differences"),
            *figure_files("occupancy"),
            *figure_files("meta_states"),
            *figure_files("state_cells"),
            *figure_files("connectograms"),
            step="draw_states",
        ),
    log:
        log_of("draw_states"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("draw_states"),
    shell:
        RUN_STEP


rule draw_scan_states:
    """Draw one scan. This runs only when its figure is named."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            "cohort/roster",
            "work/states/courses/{batch}.zip",
            step="draw_scan_states",
        ),
    output:
        writes(*figure_files("states/{scan}"), step="draw_scan_states"),
    log:
        log_of("draw_scan_states"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("draw_scan_states"),
    shell:
        RUN_STEP


rule states:
    input:
        results_of("states"),
