# Agreement between people. `make generated` writes this from dynconn.analyses.synchrony.


rule check_stimuli:
    """Find who shared a stimulus. If nobody did, the run stops here."""
    input:
        reads("cohort/roster", step="check_stimuli"),
    output:
        writes("synchrony/stimuli", step="check_stimuli"),
    log:
        log_of("check_stimuli"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("check_stimuli"),
    shell:
        RUN_STEP


rule compare_viewers:
    """Correlate each method's values between people, as they are and shifted."""
    input:
        reads(
            "synchrony/stimuli",
            "cohort/roster",
            "work/cohort/selection.json",
            "work/*/model/model.zip",
            "work/*/courses/{batch}.zip",
            step="compare_viewers",
        ),
    output:
        writes(
            "synchrony/summary",
            "synchrony/values",
            "synchrony/scans",
            "synchrony/timeline",
            "synchrony/moments",
            "synchrony/states",
            step="compare_viewers",
        ),
    log:
        log_of("compare_viewers"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("compare_viewers"),
    shell:
        RUN_STEP


rule draw_synchrony:
    """Draw each figure for the screen and for print, with the table that it shows."""
    input:
        reads("<results>", step="draw_synchrony"),
    output:
        writes(
            *figure_files("synchrony"),
            *figure_files("synchrony_states"),
            *figure_files("synchrony_moments"),
            step="draw_synchrony",
        ),
    log:
        log_of("draw_synchrony"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("draw_synchrony"),
    shell:
        RUN_STEP


rule synchrony:
    input:
        results_of("synchrony"),
