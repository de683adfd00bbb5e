# Known conditions. `make generated` writes this from dynconn.analyses.conditions.


rule read_schedules:
    """Read each scan's events. A fault in them stops the run here."""
    input:
        reads("work/cohort/selection.json", "simulated/events/{scan}.tsv", step="read_schedules"),
    output:
        writes("conditions/schedule", step="read_schedules"),
    log:
        log_of("read_schedules"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("read_schedules"),
    shell:
        RUN_STEP


rule evaluate_methods:
    """Decode the conditions from each method's values, and find their boundaries."""
    input:
        reads(
            "conditions/schedule",
            "cohort/roster",
            "work/cohort/selection.json",
            "work/*/model/model.zip",
            "work/*/courses/{batch}.zip",
            "work/*/surrogates/{batch}.zip",
            step="evaluate_methods",
        ),
    output:
        writes(
            "conditions/decoding",
            "conditions/boundaries",
            "conditions/summary",
            "conditions/values",
            step="evaluate_methods",
        ),
    log:
        log_of("evaluate_methods"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("evaluate_methods"),
    shell:
        RUN_STEP


rule compare_conditions:
    """Test each method's values between the conditions."""
    input:
        reads("conditions/values", "cohort/roster", step="compare_conditions"),
    output:
        writes("conditions/tests", step="compare_conditions"),
    log:
        log_of("compare_conditions"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("compare_conditions"),
    shell:
        RUN_STEP


rule draw_conditions:
    """Draw each figure for the screen and for print, with the table that it shows."""
    input:
        reads("<results>", step="draw_conditions"),
    output:
        writes(
            *figure_files("conditions"), *figure_files("condition_values"), step="draw_conditions"
        ),
    log:
        log_of("draw_conditions"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("draw_conditions"),
    shell:
        RUN_STEP


rule conditions:
    input:
        results_of("conditions"),
