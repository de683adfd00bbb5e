# Discrete states. `make generated` writes this from dynconn.methods.discrete.


rule fit_discrete:
    """Fit the model to the cohort, or take it from an earlier run."""
    input:
        reads("work/cohort/selection.json", "work/series/{batch}.zip", step="fit_discrete"),
    output:
        writes("work/discrete/model/model.zip", step="fit_discrete"),
    log:
        log_of("fit_discrete"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("fit_discrete"),
    shell:
        RUN_STEP


rule transform_discrete:
    """Turn each scan into values over time."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            "work/discrete/model/model.zip",
            step="transform_discrete",
        ),
    output:
        writes("work/discrete/courses/{batch}.zip", step="transform_discrete"),
    log:
        log_of("transform_discrete"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("transform_discrete"),
    shell:
        RUN_STEP


rule measure_discrete:
    """Publish the method's tables."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/discrete/model/model.zip",
            "work/discrete/courses/{batch}.zip",
            step="measure_discrete",
        ),
    output:
        writes(
            "states/discrete",
            "states/discrete_labels",
            "states/discrete_transitions",
            "states/discrete_stability",
            "states/discrete_count_curve",
            "states/discrete_model.json",
            "states/discrete_centroids.npy",
            "states/discrete_domains",
            step="measure_discrete",
        ),
    log:
        log_of("measure_discrete"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("measure_discrete"),
    shell:
        RUN_STEP


rule transform_surrogates_discrete:
    """Apply the method to each scan's phase surrogates, and to its halves."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            "work/discrete/model/model.zip",
            step="transform_surrogates_discrete",
        ),
    output:
        writes("work/discrete/surrogates/{batch}.zip", step="transform_surrogates_discrete"),
    log:
        log_of("transform_surrogates_discrete"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("transform_surrogates_discrete"),
    shell:
        RUN_STEP


rule transform_second_surrogates_discrete:
    """Apply the method to as many surrogates again, for the known conditions."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            "work/discrete/model/model.zip",
            step="transform_second_surrogates_discrete",
        ),
    output:
        writes(
            "work/discrete/second/surrogates/{batch}.zip",
            step="transform_second_surrogates_discrete",
        ),
    log:
        log_of("transform_second_surrogates_discrete"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("transform_second_surrogates_discrete"),
    shell:
        RUN_STEP


rule check_discrete:
    """Summarise each scan, its surrogates and its halves."""
    input:
        reads(
            "work/discrete/courses/{batch}.zip",
            "work/discrete/surrogates/{batch}.zip",
            "states/discrete",
            "states/discrete_labels",
            "states/discrete_transitions",
            "states/discrete_stability",
            "states/discrete_count_curve",
            "states/discrete_model.json",
            "states/discrete_centroids.npy",
            "states/discrete_domains",
            step="check_discrete",
        ),
    output:
        writes("discrete/checks", step="check_discrete"),
    log:
        log_of("check_discrete"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("check_discrete"),
    shell:
        RUN_STEP


rule examine_edges_discrete:
    """In a large cohort, test one block of the edges of the method's maps."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            "cohort/roster",
            "work/discrete/model/model.zip",
            "work/discrete/courses/{batch}.zip",
            step="examine_edges_discrete",
        ),
    output:
        writes("work/discrete/edge_blocks/{batch}.zip", step="examine_edges_discrete"),
    log:
        log_of("examine_edges_discrete"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("examine_edges_discrete"),
    shell:
        RUN_STEP


rule compare_edges_discrete:
    """Test the edges of the method's maps: one by one, by subnetwork and as a whole."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            "cohort/roster",
            "work/discrete/model/model.zip",
            "work/discrete/courses/{batch}.zip",
            "work/discrete/edge_blocks/{batch}.zip",
            step="compare_edges_discrete",
        ),
    output:
        writes(
            "statistics/discrete_cells.tsv.gz",
            "work/discrete/edge_tests/maps.zip",
            step="compare_edges_discrete",
        ),
    log:
        log_of("compare_edges_discrete"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("compare_edges_discrete"),
    shell:
        RUN_STEP


rule draw_discrete:
    """Draw each figure for the screen and for print, with the table that it shows."""
    input:
        reads("<results>", step="draw_discrete"),
    output:
        writes(
            *figure_files("discrete_states"),
            *figure_files("discrete_anatomy"),
            *figure_files("discrete_count"),
            *figure_files("discrete_sequences"),
            *figure_files("discrete_differences"),
            *figure_files("discrete_cells"),
            step="draw_discrete",
        ),
    log:
        log_of("draw_discrete"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("draw_discrete"),
    shell:
        RUN_STEP


rule discrete:
    input:
        results_of("discrete"),
