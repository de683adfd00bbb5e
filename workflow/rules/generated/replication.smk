# Replication. `make generated` writes this from dynconn.analyses.discovery.


rule compare_cohorts:
    """Set this cohort's effects beside the discovery cohort's."""
    input:
        reads("statistics/tests", "<method tables>", step="compare_cohorts"),
    output:
        writes("statistics/replication", step="compare_cohorts"),
    log:
        log_of("compare_cohorts"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("compare_cohorts"),
    shell:
        RUN_STEP


rule draw_replication:
    """Draw each figure for the screen and for print, with the table that it shows."""
    input:
        reads("<results>", step="draw_replication"),
    output:
        writes(*figure_files("replication"), step="draw_replication"),
    log:
        log_of("draw_replication"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("draw_replication"),
    shell:
        RUN_STEP


rule replication:
    input:
        results_of("replication"),
