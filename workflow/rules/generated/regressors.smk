# Continuous measures. `make generated` writes this from dynconn.analyses.regressors.


rule read_regressors:
    """Read each scan's values by frame. A fault in them stops the run here."""
    input:
        reads("work/cohort/selection.json", step="read_regressors"),
    output:
        writes("work/regressors/series/all.zip", step="read_regressors"),
    log:
        log_of("read_regressors"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("read_regressors"),
    shell:
        RUN_STEP


rule compare_regressors:
    """Predict each regressor from each method's values, in held-out people."""
    input:
        reads(
            "work/regressors/series/all.zip",
            "work/cohort/selection.json",
            "work/*/model/model.zip",
            "work/*/courses/{batch}.zip",
            step="compare_regressors",
        ),
    output:
        writes(
            "regressors/summary",
            "regressors/values",
            "regressors/people",
            step="compare_regressors",
        ),
    log:
        log_of("compare_regressors"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("compare_regressors"),
    shell:
        RUN_STEP


rule draw_regressors:
    """Draw each figure for the screen and for print, with the table that it shows."""
    input:
        reads("<results>", step="draw_regressors"),
    output:
        writes(
            *figure_files("regressors"), *figure_files("regressor_values"), step="draw_regressors"
        ),
    log:
        log_of("draw_regressors"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("draw_regressors"),
    shell:
        RUN_STEP


rule regressors:
    input:
        results_of("regressors"),
