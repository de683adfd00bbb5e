# Sensitivity of the event scores. `make generated` writes this from dynconn.methods.thermodynamics.sensitivity.


rule sweep_settings:
    """Score each scan's events under other windows, thresholds and α."""
    input:
        reads("work/cohort/selection.json", "work/series/{batch}.zip", step="sweep_settings"),
    output:
        writes("work/sensitivity/{batch}.zip", step="sweep_settings"),
    log:
        log_of("sweep_settings"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("sweep_settings"),
    shell:
        RUN_STEP


rule gather_sensitivity:
    """Publish those scores."""
    input:
        reads("cohort/roster", "work/sensitivity/{batch}.zip", step="gather_sensitivity"),
    output:
        writes(
            "sensitivity/scores",
            "sensitivity/summary",
            "sensitivity/alignment",
            "sensitivity/alignment_summary",
            step="gather_sensitivity",
        ),
    log:
        log_of("gather_sensitivity"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("gather_sensitivity"),
    shell:
        RUN_STEP


rule draw_sensitivity:
    """Draw each figure for the screen and for print, with the table that it shows."""
    input:
        reads("<results>", step="draw_sensitivity"),
    output:
        writes(*figure_files("sensitivity"), step="draw_sensitivity"),
    log:
        log_of("draw_sensitivity"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("draw_sensitivity"),
    shell:
        RUN_STEP


rule sensitivity:
    input:
        results_of("sensitivity"),
