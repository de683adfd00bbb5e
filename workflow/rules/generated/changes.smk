# Change points. `make generated` writes this from dynconn.methods.changes.


rule transform_changes:
    """Turn each scan into values over time."""
    input:
        reads("work/cohort/selection.json", "work/series/{batch}.zip", step="transform_changes"),
    output:
        writes("work/changes/courses/{batch}.zip", step="transform_changes"),
    log:
        log_of("transform_changes"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("transform_changes"),
    shell:
        RUN_STEP


rule measure_changes:
    """Publish the method's tables."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/changes/courses/{batch}.zip",
            step="measure_changes",
        ),
    output:
        writes("changes/scores", "changes/points", "changes/metrics", step="measure_changes"),
    log:
        log_of("measure_changes"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("measure_changes"),
    shell:
        RUN_STEP


rule find_seams:
    """Look for change points that scans share because their files join several runs."""
    input:
        reads("cohort/roster", "changes/points", "changes/metrics", step="find_seams"),
    output:
        writes("changes/seams", step="find_seams"),
    log:
        log_of("find_seams"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("find_seams"),
    shell:
        RUN_STEP


rule transform_surrogates_changes:
    """Apply the method to each scan's phase surrogates, and to its halves."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            step="transform_surrogates_changes",
        ),
    output:
        writes("work/changes/surrogates/{batch}.zip", step="transform_surrogates_changes"),
    log:
        log_of("transform_surrogates_changes"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("transform_surrogates_changes"),
    shell:
        RUN_STEP


rule transform_second_surrogates_changes:
    """Apply the method to as many surrogates again, for the known conditions."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            step="transform_second_surrogates_changes",
        ),
    output:
        writes(
            "work/changes/second/surrogates/{batch}.zip",
            step="transform_second_surrogates_changes",
        ),
    log:
        log_of("transform_second_surrogates_changes"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("transform_second_surrogates_changes"),
    shell:
        RUN_STEP


rule check_changes:
    """Summarise each scan, its surrogates and its halves."""
    input:
        reads(
            "work/changes/courses/{batch}.zip",
            "work/changes/surrogates/{batch}.zip",
            step="check_changes",
        ),
    output:
        writes("changes/checks", step="check_changes"),
    log:
        log_of("check_changes"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("check_changes"),
    shell:
        RUN_STEP


rule draw_changes:
    """Draw each figure for the screen and for print, with the table that it shows."""
    input:
        reads("<results>", step="draw_changes"),
    output:
        writes(*figure_files("changes"), step="draw_changes"),
    log:
        log_of("draw_changes"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("draw_changes"),
    shell:
        RUN_STEP


rule changes:
    input:
        results_of("changes"),
