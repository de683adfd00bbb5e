# Your features. `make generated` writes this from dynconn.analyses.features.


rule read_features:
    """Read your table of features. A mistake in it stops the run here."""
    input:
        reads("cohort/roster", "cohort/scans", step="read_features"),
    output:
        writes("features/values", step="read_features"),
    log:
        log_of("read_features"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("read_features"),
    shell:
        RUN_STEP


rule draw_features:
    """Draw each figure for the screen and for print, with the table that it shows."""
    input:
        reads("<results>", step="draw_features"),
    output:
        writes(*figure_files("feature_effects"), step="draw_features"),
    log:
        log_of("draw_features"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("draw_features"),
    shell:
        RUN_STEP


rule features:
    input:
        results_of("features"),
