# Group tests. `make generated` writes this from dynconn.analyses.group_tests.


rule plan_tests:
    """Settle each contrast's model. A mistake in the design stops the run here."""
    input:
        reads("cohort/roster", "work/cohort/selection.json", step="plan_tests"),
    output:
        writes("statistics/contrasts", "statistics/refused", "statistics/models", step="plan_tests"),
    log:
        log_of("plan_tests"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("plan_tests"),
    shell:
        RUN_STEP


rule compare_groups:
    """Test every family of features, and the hypotheses."""
    input:
        reads("cohort/roster", "work/cohort/selection.json", "<features>", step="compare_groups"),
    output:
        writes("statistics/tests", "statistics/hypotheses", step="compare_groups"),
    log:
        log_of("compare_groups"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("compare_groups"),
    shell:
        RUN_STEP


rule permute_groups:
    """Find family-wise p-values by permutation."""
    input:
        reads("cohort/roster", "<features>", step="permute_groups"),
    output:
        writes("statistics/familywise", step="permute_groups"),
    log:
        log_of("permute_groups"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("permute_groups"),
    shell:
        RUN_STEP


rule draw_statistics:
    """Draw each figure for the screen and for print, with the table that it shows."""
    input:
        reads("<results>", step="draw_statistics"),
    output:
        writes(
            *figure_files("summaries"),
            *figure_files("surrogate_check"),
            *figure_files("sites"),
            step="draw_statistics",
        ),
    log:
        log_of("draw_statistics"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("draw_statistics"),
    shell:
        RUN_STEP


rule statistics:
    input:
        results_of("statistics"),
