# Checks. `make generated` writes this from dynconn.analyses.checks.


rule check_measures:
    """Test the summaries site by site, against confounds and for reliability."""
    input:
        reads("cohort/roster", "*/checks", step="check_measures"),
    output:
        writes(
            "statistics/sites",
            "statistics/means",
            "statistics/balance",
            "statistics/confounds",
            "statistics/reliability",
            "statistics/retest",
            step="check_measures",
        ),
    log:
        log_of("check_measures"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("check_measures"),
    shell:
        RUN_STEP


rule plan_for_findings:
    """List the methods that have a finding, and so need further surrogates."""
    input:
        reads("statistics/tests", step="plan_for_findings"),
    output:
        writes("work/further/findings.json", step="plan_for_findings"),
    log:
        log_of("plan_for_findings"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("plan_for_findings"),
    shell:
        RUN_STEP


rule draw_for_findings:
    """Measure further surrogates and signs of artefacts, where there is a finding."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            "<method tables>",
            "work/further/findings.json",
            step="draw_for_findings",
        ),
    output:
        writes("work/further/findings/{batch}.zip", step="draw_for_findings"),
    log:
        log_of("draw_for_findings"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("draw_for_findings"),
    shell:
        RUN_STEP


rule plan_for_close_verdicts:
    """List the methods with a verdict that other surrogates could change."""
    input:
        reads(
            "cohort/roster",
            "<features>",
            "statistics/tests",
            "*/checks",
            "work/further/findings.json",
            "work/further/findings/{batch}.zip",
            step="plan_for_close_verdicts",
        ),
    output:
        writes("work/further/close.json", step="plan_for_close_verdicts"),
    log:
        log_of("plan_for_close_verdicts"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("plan_for_close_verdicts"),
    shell:
        RUN_STEP


rule draw_for_close_verdicts:
    """Measure still more surrogates, where a verdict is close."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            "<method tables>",
            "work/further/close.json",
            step="draw_for_close_verdicts",
        ),
    output:
        writes("work/further/close/{batch}.zip", step="draw_for_close_verdicts"),
    log:
        log_of("draw_for_close_verdicts"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("draw_for_close_verdicts"),
    shell:
        RUN_STEP


rule judge_findings:
    """Give each finding its verdict."""
    input:
        reads(
            "cohort/roster",
            "<features>",
            "statistics/tests",
            "*/checks",
            "work/further/findings.json",
            "work/further/findings/{batch}.zip",
            "work/further/close.json",
            "work/further/close/{batch}.zip",
            step="judge_findings",
        ),
    output:
        writes(
            "statistics/surrogates",
            "statistics/artefacts",
            "statistics/verdicts",
            step="judge_findings",
        ),
    log:
        log_of("judge_findings"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("judge_findings"),
    shell:
        RUN_STEP


rule checks:
    input:
        results_of("checks"),
