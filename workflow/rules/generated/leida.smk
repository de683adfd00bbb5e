# LEiDA. `make generated` writes this from dynconn.methods.leida.


rule fit_leida:
    """Fit the model to the cohort, or take it from an earlier run."""
    input:
        reads("work/cohort/selection.json", "work/series/{batch}.zip", step="fit_leida"),
    output:
        writes("work/leida/model/model.zip", step="fit_leida"),
    log:
        log_of("fit_leida"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("fit_leida"),
    shell:
        RUN_STEP


rule transform_leida:
    """Turn each scan into values over time."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            "work/leida/model/model.zip",
            step="transform_leida",
        ),
    output:
        writes("work/leida/courses/{batch}.zip", step="transform_leida"),
    log:
        log_of("transform_leida"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("transform_leida"),
    shell:
        RUN_STEP


rule measure_leida:
    """Publish the method's tables."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/leida/model/model.zip",
            "work/leida/courses/{batch}.zip",
            step="measure_leida",
        ),
    output:
        writes(
            "leida/metrics",
            "leida/labels",
            "leida/transitions",
            "leida/stability",
            "leida/count_curve",
            "leida/model.json",
            "leida/centroids.npy",
            step="measure_leida",
        ),
    log:
        log_of("measure_leida"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("measure_leida"),
    shell:
        RUN_STEP


rule transform_surrogates_leida:
    """Apply the method to each scan's phase surrogates, and to its halves."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            "work/leida/model/model.zip",
            step="transform_surrogates_leida",
        ),
    output:
        writes("work/leida/surrogates/{batch}.zip", step="transform_surrogates_leida"),
    log:
        log_of("transform_surrogates_leida"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("transform_surrogates_leida"),
    shell:
        RUN_STEP


rule transform_second_surrogates_leida:
    """Apply the method to as many surrogates again, for the known conditions."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            "work/leida/model/model.zip",
            step="transform_second_surrogates_leida",
        ),
    output:
        writes("work/leida/second/surrogates/{batch}.zip", step="transform_second_surrogates_leida"),
    log:
        log_of("transform_second_surrogates_leida"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("transform_second_surrogates_leida"),
    shell:
        RUN_STEP


rule check_leida:
    """Summarise each scan, its surrogates and its halves."""
    input:
        reads(
            "work/leida/courses/{batch}.zip",
            "work/leida/surrogates/{batch}.zip",
            "leida/metrics",
            "leida/labels",
            "leida/transitions",
            "leida/stability",
            "leida/count_curve",
            "leida/model.json",
            "leida/centroids.npy",
            step="check_leida",
        ),
    output:
        writes("leida/checks", step="check_leida"),
    log:
        log_of("check_leida"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("check_leida"),
    shell:
        RUN_STEP


rule draw_leida:
    """Draw each figure for the screen and for print, with the table that it shows."""
    input:
        reads("<results>", step="draw_leida"),
    output:
        writes(
            *figure_files("leida_states"),
            *figure_files("leida_anatomy"),
            *figure_files("leida_count"),
            *figure_files("leida_sequences"),
            *figure_files("leida_differences"),
            step="draw_leida",
        ),
    log:
        log_of("draw_leida"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("draw_leida"),
    shell:
        RUN_STEP


rule leida:
    input:
        results_of("leida"),
