# Variability. `make generated` writes this from dynconn.methods.variability.


rule transform_variability:
    """Turn each scan into values over time."""
    input:
        reads("work/cohort/selection.json", "work/series/{batch}.zip", step="transform_variability"),
    output:
        writes("work/variability/courses/{batch}.zip", step="transform_variability"),
    log:
        log_of("transform_variability"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("transform_variability"),
    shell:
        RUN_STEP


rule measure_variability:
    """Publish the method's tables."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/variability/courses/{batch}.zip",
            step="measure_variability",
        ),
    output:
        writes(
            "variability/metrics",
            "variability/regions",
            "variability/domains",
            "variability/edges.npy",
            "variability/mean.npy",
            step="measure_variability",
        ),
    log:
        log_of("measure_variability"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("measure_variability"),
    shell:
        RUN_STEP


rule transform_surrogates_variability:
    """Apply the method to each scan's phase surrogates, and to its halves."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            step="transform_surrogates_variability",
        ),
    output:
        writes("work/variability/surrogates/{batch}.zip", step="transform_surrogates_variability"),
    log:
        log_of("transform_surrogates_variability"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("transform_surrogates_variability"),
    shell:
        RUN_STEP


rule check_variability:
    """Summarise each scan, its surrogates and its halves."""
    input:
        reads(
            "work/variability/courses/{batch}.zip",
            "work/variability/surrogates/{batch}.zip",
            step="check_variability",
        ),
    output:
        writes("variability/checks", step="check_variability"),
    log:
        log_of("check_variability"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("check_variability"),
    shell:
        RUN_STEP


rule examine_edges_variability:
    """In a large cohort, test one block of the edges of the method's maps."""
    input:
        reads(
            "work/cohort/selection.json",
            "cohort/roster",
            "variability/edges.npy",
            step="examine_edges_variability",
        ),
    output:
        writes("work/variability/edge_blocks/{batch}.zip", step="examine_edges_variability"),
    log:
        log_of("examine_edges_variability"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("examine_edges_variability"),
    shell:
        RUN_STEP


rule compare_edges_variability:
    """Test the edges of the method's maps: one by one, by subnetwork and as a whole."""
    input:
        reads(
            "work/cohort/selection.json",
            "cohort/roster",
            "variability/edges.npy",
            "work/variability/edge_blocks/{batch}.zip",
            step="compare_edges_variability",
        ),
    output:
        writes(
            "statistics/variability_cells.tsv.gz",
            "work/variability/edge_tests/maps.zip",
            step="compare_edges_variability",
        ),
    log:
        log_of("compare_edges_variability"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("compare_edges_variability"),
    shell:
        RUN_STEP


rule draw_variability:
    """Draw each figure for the screen and for print, with the table that it shows."""
    input:
        reads("<results>", step="draw_variability"),
    output:
        writes(
            *figure_files("variability"),
            *figure_files("variability_cells"),
            step="draw_variability",
        ),
    log:
        log_of("draw_variability"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("draw_variability"),
    shell:
        RUN_STEP


rule variability:
    input:
        results_of("variability"),
