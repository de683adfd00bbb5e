# Reconfiguration events. `make generated` writes this from dynconn.methods.thermodynamics.events.


rule compute_event_baselines:
    """Find each scan's k-means changes, and its scores on shuffled edges."""
    input:
        reads(
            "work/cohort/selection.json", "work/series/{batch}.zip", step="compute_event_baselines"
        ),
    output:
        writes("work/events/baselines/{batch}.zip", step="compute_event_baselines"),
    log:
        log_of("compute_event_baselines"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("compute_event_baselines"),
    shell:
        RUN_STEP


rule score_events:
    """Score how well each measure finds the events."""
    input:
        reads(
            "work/thermodynamics/courses/{batch}.zip",
            "work/thermodynamics/surrogates/{batch}.zip",
            "work/events/baselines/{batch}.zip",
            step="score_events",
        ),
    output:
        writes("work/events/scores/{batch}.zip", step="score_events"),
    log:
        log_of("score_events"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("score_events"),
    shell:
        RUN_STEP


rule gather_events:
    """Publish the scans' events and scores, and sum them up."""
    input:
        reads("cohort/roster", "work/events/scores/{batch}.zip", step="gather_events"),
    output:
        writes(
            "events/scores",
            "events/times",
            "events/summary",
            "events/surrogate_tests",
            "events/lag_rules",
            step="gather_events",
        ),
    log:
        log_of("gather_events"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("gather_events"),
    shell:
        RUN_STEP


rule draw_events:
    """Draw each figure for the screen and for print, with the table that it shows."""
    input:
        reads("<results>", step="draw_events"),
    output:
        writes(*figure_files("event_scores"), step="draw_events"),
    log:
        log_of("draw_events"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("draw_events"),
    shell:
        RUN_STEP


rule events:
    input:
        results_of("events"),
