# Lags. `make generated` writes this from dynconn.methods.lags.


rule transform_lags:
    """Turn each scan into values over time."""
    input:
        reads("work/cohort/selection.json", "work/series/{batch}.zip", step="transform_lags"),
    output:
        writes("work/lags/courses/{batch}.zip", step="transform_lags"),
    log:
        log_of("transform_lags"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("transform_lags"),
    shell:
        RUN_STEP


rule measure_lags:
    """Publish the method's tables."""
    input:
        reads("work/cohort/selection.json", "work/lags/courses/{batch}.zip", step="measure_lags"),
    output:
        writes(
            "lags/metrics",
            "lags/leads",
            "lags/time_scales",
            "lags/domains",
            "lags/edges.npy",
            "lags/mean.npy",
            step="measure_lags",
        ),
    log:
        log_of("measure_lags"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("measure_lags"),
    shell:
        RUN_STEP


rule transform_surrogates_lags:
    """Apply the method to each scan's phase surrogates, and to its halves."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            step="transform_surrogates_lags",
        ),
    output:
        writes("work/lags/surrogates/{batch}.zip", step="transform_surrogates_lags"),
    log:
        log_of("transform_surrogates_lags"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("transform_surrogates_lags"),
    shell:
        RUN_STEP


rule check_lags:
    """Summarise each scan, its surrogates and its halves."""
    input:
        reads(
            "work/lags/courses/{batch}.zip", "work/lags/surrogates/{batch}.zip", step="check_lags"
        ),
    output:
        writes("lags/checks", step="check_lags"),
    log:
        log_of("check_lags"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("check_lags"),
    shell:
        RUN_STEP


rule examine_edges_lags:
    """In a large cohort, test one block of the edges of the method's maps."""
    input:
        reads(
            "work/cohort/selection.json",
            "cohort/roster",
            "lags/edges.npy",
            step="examine_edges_lags",
        ),
    output:
        writes("work/lags/edge_blocks/{batch}.zip", step="examine_edges_lags"),
    log:
        log_of("examine_edges_lags"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("examine_edges_lags"),
    shell:
        RUN_STEP


rule compare_edges_lags:
    """Test the edges of the method's maps: one by one, by subnetwork and as a whole."""
    input:
        reads(
            "work/cohort/selection.json",
            "cohort/roster",
            "lags/edges.npy",
            "work/lags/edge_blocks/{batch}.zip",
            step="compare_edges_lags",
        ),
    output:
        writes(
            "statistics/lags_cells.tsv.gz",
            "work/lags/edge_tests/maps.zip",
            step="compare_edges_lags",
        ),
    log:
        log_of("compare_edges_lags"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("compare_edges_lags"),
    shell:
        RUN_STEP


rule draw_lags:
    """Draw each figure for the screen and for print, with the table that it shows."""
    input:
        reads("<results>", step="draw_lags"),
    output:
        writes(*figure_files("lags"), *figure_files("lags_cells"), step="draw_lags"),
    log:
        log_of("draw_lags"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("draw_lags"),
    shell:
        RUN_STEP


rule lags:
    input:
        results_of("lags"),
