# Robustness. `make generated` writes this from dynconn.analyses.robustness.


rule gather_robustness:
    """Match each variant's states to the main run's, and compare their tests."""
    input:
        reads(
            "{variant}statistics/tests",
            "{variant}work/cohort/selection.json",
            "{variant}work/*/model/model.zip",
            "{variant}work/*/courses/{batch}.zip",
            step="gather_robustness",
        ),
    output:
        writes("robustness/tests", "robustness/followed", step="gather_robustness"),
    log:
        log_of("gather_robustness"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("gather_robustness"),
    shell:
        RUN_STEP


rule draw_robustness:
    """Draw each figure for the screen and for print, with the table that it shows."""
    input:
        reads("<results>", step="draw_robustness"),
    output:
        writes(
            *figure_files("specification_curve"),
            *figure_files("effect_by_state_count"),
            step="draw_robustness",
        ),
    log:
        log_of("draw_robustness"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("draw_robustness"),
    shell:
        RUN_STEP


rule robustness:
    input:
        results_of("robustness"),
