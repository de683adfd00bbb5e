# Static connectivity. `make generated` writes this from dynconn.methods.static.


rule transform_static:
    """Turn each scan into values over time."""
    input:
        reads("work/cohort/selection.json", "work/series/{batch}.zip", step="transform_static"),
    output:
        writes("work/static/courses/{batch}.zip", step="transform_static"),
    log:
        log_of("transform_static"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("transform_static"),
    shell:
        RUN_STEP


rule measure_static:
    """Publish the method's tables."""
    input:
        reads(
            "work/cohort/selection.json", "work/static/courses/{batch}.zip", step="measure_static"
        ),
    output:
        writes(
            "static/metrics",
            "static/domains",
            "static/mean.npy",
            "static/edges.npy",
            step="measure_static",
        ),
    log:
        log_of("measure_static"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("measure_static"),
    shell:
        RUN_STEP


rule transform_surrogates_static:
    """Apply the method to each scan's phase surrogates, and to its halves."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            step="transform_surrogates_static",
        ),
    output:
        writes("work/static/surrogates/{batch}.zip", step="transform_surrogates_static"),
    log:
        log_of("transform_surrogates_static"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("transform_surrogates_static"),
    shell:
        RUN_STEP


rule check_static:
    """Summarise each scan, its surrogates and its halves."""
    input:
        reads(
            "work/static/courses/{batch}.zip",
            "work/static/surrogates/{batch}.zip",
            step="check_static",
        ),
    output:
        writes("static/checks", step="check_static"),
    log:
        log_of("check_static"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("check_static"),
    shell:
        RUN_STEP


rule examine_edges_static:
    """In a large cohort, test one block of the edges of the method's maps."""
    input:
        reads(
            "work/cohort/selection.json",
            "cohort/roster",
            "static/edges.npy",
            step="examine_edges_static",
        ),
    output:
        writes("work/static/edge_blocks/{batch}.zip", step="examine_edges_static"),
    log:
        log_of("examine_edges_static"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("examine_edges_static"),
    shell:
        RUN_STEP


rule compare_edges_static:
    """Test the edges of the method's maps: one by one, by subnetwork and as a whole."""
    input:
        reads(
            "work/cohort/selection.json",
            "cohort/roster",
            "static/edges.npy",
            "work/static/edge_blocks/{batch}.zip",
            step="compare_edges_static",
        ),
    output:
        writes(
            "statistics/static_cells.tsv.gz",
            "work/static/edge_tests/maps.zip",
            step="compare_edges_static",
        ),
    log:
        log_of("compare_edges_static"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("compare_edges_static"),
    shell:
        RUN_STEP


rule draw_static:
    """Draw each figure for the screen and for print, with the table that it shows."""
    input:
        reads("<results>", step="draw_static"),
    output:
        writes(
            *figure_files("static_connectivity"), *figure_files("static_cells"), step="draw_static"
        ),
    log:
        log_of("draw_static"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("draw_static"),
    shell:
        RUN_STEP


rule static:
    input:
        results_of("static"),
