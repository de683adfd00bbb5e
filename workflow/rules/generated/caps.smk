# Co-activation patterns. `make generated` writes this from dynconn.methods.caps.


rule fit_caps:
    """Fit the model to the cohort, or take it from an earlier run."""
    input:
        reads("work/cohort/selection.json", "work/series/{batch}.zip", step="fit_caps"),
    output:
        writes("work/caps/model/model.zip", step="fit_caps"),
    log:
        log_of("fit_caps"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("fit_caps"),
    shell:
        RUN_STEP


rule transform_caps:
    """Turn each scan into values over time."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            "work/caps/model/model.zip",
            step="transform_caps",
        ),
    output:
        writes("work/caps/courses/{batch}.zip", step="transform_caps"),
    log:
        log_of("transform_caps"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("transform_caps"),
    shell:
        RUN_STEP


rule measure_caps:
    """Publish the method's tables."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/caps/model/model.zip",
            "work/caps/courses/{batch}.zip",
            step="measure_caps",
        ),
    output:
        writes(
            "caps/metrics",
            "caps/labels",
            "caps/transitions",
            "caps/stability",
            "caps/count_curve",
            "caps/model.json",
            "caps/centroids.npy",
            step="measure_caps",
        ),
    log:
        log_of("measure_caps"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("measure_caps"),
    shell:
        RUN_STEP


rule transform_surrogates_caps:
    """Apply the method to each scan's phase surrogates, and to its halves."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            "work/caps/model/model.zip",
            step="transform_surrogates_caps",
        ),
    output:
        writes("work/caps/surrogates/{batch}.zip", step="transform_surrogates_caps"),
    log:
        log_of("transform_surrogates_caps"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("transform_surrogates_caps"),
    shell:
        RUN_STEP


rule transform_second_surrogates_caps:
    """Apply the method to as many surrogates again, for the known conditions."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            "work/caps/model/model.zip",
            step="transform_second_surrogates_caps",
        ),
    output:
        writes("work/caps/second/surrogates/{batch}.zip", step="transform_second_surrogates_caps"),
    log:
        log_of("transform_second_surrogates_caps"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("transform_second_surrogates_caps"),
    shell:
        RUN_STEP


rule check_caps:
    """Summarise each scan, its surrogates and its halves."""
    input:
        reads(
            "work/caps/courses/{batch}.zip",
            "work/caps/surrogates/{batch}.zip",
            "caps/metrics",
            "caps/labels",
            "caps/transitions",
            "caps/stability",
            "caps/count_curve",
            "caps/model.json",
            "caps/centroids.npy",
            step="check_caps",
        ),
    output:
        writes("caps/checks", step="check_caps"),
    log:
        log_of("check_caps"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("check_caps"),
    shell:
        RUN_STEP


rule draw_caps:
    """Draw each figure for the screen and for print, with the table that it shows."""
    input:
        reads("<results>", step="draw_caps"),
    output:
        writes(
            *figure_files("caps_states"),
            *figure_files("caps_anatomy"),
            *figure_files("caps_count"),
            *figure_files("caps_sequences"),
            *figure_files("caps_differences"),
            step="draw_caps",
        ),
    log:
        log_of("draw_caps"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("draw_caps"),
    shell:
        RUN_STEP


rule caps:
    input:
        results_of("caps"),
