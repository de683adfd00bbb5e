# Scorecard. `make generated` writes this from dynconn.analyses.scorecard.


rule score_methods:
    """Gather how far each primary measure can be trusted."""
    input:
        reads(
            "cohort/roster",
            "<features>",
            "*/checks",
            "*/edges.npy",
            "statistics/reliability",
            "statistics/retest",
            "conditions/decoding",
            "regressors/summary",
            "regressors/values",
            "synchrony/summary",
            step="score_methods",
        ),
    output:
        writes("statistics/scorecard", step="score_methods"),
    log:
        log_of("score_methods"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("score_methods"),
    shell:
        RUN_STEP


rule draw_scorecard:
    """Draw each figure for the screen and for print, with the table that it shows."""
    input:
        reads("<results>", step="draw_scorecard"),
    output:
        writes(*figure_files("scorecard"), step="draw_scorecard"),
    log:
        log_of("draw_scorecard"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("draw_scorecard"),
    shell:
        RUN_STEP


rule scorecard:
    input:
        results_of("scorecard"),
