# Report. `make generated` writes this from dynconn.analyses.report.


rule write_report:
    """Write the page."""
    input:
        reads("<results>", "<figures>", step="write_report"),
    output:
        writes("report.html", step="write_report"),
    log:
        log_of("write_report"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("write_report"),
    shell:
        RUN_STEP


rule report:
    input:
        results_of("report"),
