# Hidden Markov model. `make generated` writes this from dynconn.methods.hmm.


rule fit_hmm:
    """Fit the model to the cohort, or take it from an earlier run."""
    input:
        reads("work/cohort/selection.json", "work/series/{batch}.zip", step="fit_hmm"),
    output:
        writes("work/hmm/model/model.zip", step="fit_hmm"),
    log:
        log_of("fit_hmm"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("fit_hmm"),
    shell:
        RUN_STEP


rule transform_hmm:
    """Turn each scan into values over time."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            "work/hmm/model/model.zip",
            step="transform_hmm",
        ),
    output:
        writes("work/hmm/courses/{batch}.zip", step="transform_hmm"),
    log:
        log_of("transform_hmm"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("transform_hmm"),
    shell:
        RUN_STEP


rule measure_hmm:
    """Publish the method's tables."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/hmm/model/model.zip",
            "work/hmm/courses/{batch}.zip",
            step="measure_hmm",
        ),
    output:
        writes(
            "hmm/metrics",
            "hmm/labels",
            "hmm/transitions",
            "hmm/stability",
            "hmm/count_curve",
            "hmm/model.json",
            "hmm/model.npz",
            step="measure_hmm",
        ),
    log:
        log_of("measure_hmm"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("measure_hmm"),
    shell:
        RUN_STEP


rule transform_surrogates_hmm:
    """Apply the method to each scan's phase surrogates, and to its halves."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            "work/hmm/model/model.zip",
            step="transform_surrogates_hmm",
        ),
    output:
        writes("work/hmm/surrogates/{batch}.zip", step="transform_surrogates_hmm"),
    log:
        log_of("transform_surrogates_hmm"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("transform_surrogates_hmm"),
    shell:
        RUN_STEP


rule transform_second_surrogates_hmm:
    """Apply the method to as many surrogates again, for the known conditions."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            "work/hmm/model/model.zip",
            step="transform_second_surrogates_hmm",
        ),
    output:
        writes("work/hmm/second/surrogates/{batch}.zip", step="transform_second_surrogates_hmm"),
    log:
        log_of("transform_second_surrogates_hmm"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("transform_second_surrogates_hmm"),
    shell:
        RUN_STEP


rule check_hmm:
    """Summarise each scan, its surrogates and its halves."""
    input:
        reads(
            "work/hmm/courses/{batch}.zip",
            "work/hmm/surrogates/{batch}.zip",
            "hmm/metrics",
            "hmm/labels",
            "hmm/transitions",
            "hmm/stability",
            "hmm/count_curve",
            "hmm/model.json",
            "hmm/model.npz",
            step="check_hmm",
        ),
    output:
        writes("hmm/checks", step="check_hmm"),
    log:
        log_of("check_hmm"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("check_hmm"),
    shell:
        RUN_STEP


rule draw_hmm:
    """Draw each figure for the screen and for print, with the table that it shows."""
    input:
        reads("<results>", step="draw_hmm"),
    output:
        writes(
            *figure_files("hmm_states"),
            *figure_files("hmm_anatomy"),
            *figure_files("hmm_count"),
            *figure_files("hmm_sequences"),
            *figure_files("hmm_differences"),
            *figure_files("hmm_activity"),
            step="draw_hmm",
        ),
    log:
        log_of("draw_hmm"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("draw_hmm"),
    shell:
        RUN_STEP


rule hmm:
    input:
        results_of("hmm"),
