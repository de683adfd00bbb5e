# Synthetic graphs. `make generated` writes this from dynconn.methods.thermodynamics.synthetic.


rule sweep_synthetic:
    """Score synthetic graphs whose changes are known."""
    input:
        reads(step="sweep_synthetic"),
    output:
        writes("work/synthetic/{batch}.zip", step="sweep_synthetic"),
    log:
        log_of("sweep_synthetic"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("sweep_synthetic"),
    shell:
        RUN_STEP


rule gather_synthetic:
    """Publish those scores."""
    input:
        reads("work/synthetic/{batch}.zip", step="gather_synthetic"),
    output:
        writes("synthetic/auroc", "synthetic/variants", "synthetic/series", step="gather_synthetic"),
    log:
        log_of("gather_synthetic"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("gather_synthetic"),
    shell:
        RUN_STEP


rule draw_synthetic:
    """Draw each figure for the screen and for print, with the table that it shows."""
    input:
        reads("<results>", step="draw_synthetic"),
    output:
        writes(*figure_files("synthetic"), step="draw_synthetic"),
    log:
        log_of("draw_synthetic"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("draw_synthetic"),
    shell:
        RUN_STEP


rule synthetic:
    input:
        results_of("synthetic"),
