# Cohort. `make generated` writes this from dynconn.analyses.cohort.


rule simulate_cohort:
    """Write a simulated cohort, as if it were a user's files."""
    input:
        reads(step="simulate_cohort"),
    output:
        writes(
            "simulated/scans",
            "simulated/change_points",
            "simulated/states.npy",
            "simulated/series/{scan}.npy",
            "simulated/events/{scan}.tsv",
            step="simulate_cohort",
        ),
    log:
        log_of("simulate_cohort"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("simulate_cohort"),
    shell:
        RUN_STEP


rule survey_image:
    """Find a scan's brain and, for the group ICA, reduce its frames."""
    input:
        reads(step="survey_image"),
    output:
        writes(
            "work/networks/coverage/{scan}.zip",
            "work/networks/reduced/{scan}.npy",
            step="survey_image",
        ),
    log:
        log_of("survey_image"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("survey_image"),
    shell:
        RUN_STEP


rule make_mask:
    """Make one mask for the cohort, from the scans that pass quality control."""
    input:
        reads("work/networks/coverage/{scan}.zip", step="make_mask"),
    output:
        writes("work/networks/cohort/mask.zip", step="make_mask"),
    log:
        log_of("make_mask"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("make_mask"),
    shell:
        RUN_STEP


rule find_networks:
    """Find the cohort's networks by group ICA, or bring the template onto its grid."""
    input:
        reads(
            "work/networks/cohort/mask.zip",
            "work/networks/coverage/{scan}.zip",
            "work/networks/reduced/{scan}.npy",
            step="find_networks",
        ),
    output:
        writes(
            "work/networks/cohort/networks.zip",
            "work/networks/cohort/fit.zip",
            "networks/maps.nii.gz",
            "networks/mask.nii.gz",
            "networks/maps.dscalar.nii",
            "networks/mask.dscalar.nii",
            step="find_networks",
        ),
    log:
        log_of("find_networks"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("find_networks"),
    shell:
        RUN_STEP


rule extract_series:
    """Take a scan's regional series from its image, and clean them if they are raw."""
    input:
        reads("work/networks/cohort/networks.zip", step="extract_series"),
    output:
        writes("timeseries/{scan}", "work/images/{scan}.zip", step="extract_series"),
    log:
        log_of("extract_series"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("extract_series"),
    shell:
        RUN_STEP


rule check_quality:
    """Check each scan's motion and its mask against the limits."""
    input:
        reads("work/images/{scan}.zip", step="check_quality"),
    output:
        writes("cohort/quality", step="check_quality"),
    log:
        log_of("check_quality"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("check_quality"),
    shell:
        RUN_STEP


rule describe_networks:
    """Give each network's peak, spectrum, grey matter and best match."""
    input:
        reads(
            "work/networks/cohort/networks.zip",
            "work/networks/cohort/fit.zip",
            "work/images/{scan}.zip",
            "cohort/quality",
            step="describe_networks",
        ),
    output:
        writes("networks/labels", "networks/spectra", step="describe_networks"),
    log:
        log_of("describe_networks"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("describe_networks"),
    shell:
        RUN_STEP


rule read_series:
    """Read each scan's series, and note its missing frames and dead regions."""
    input:
        reads("simulated/series/{scan}.npy", "timeseries/{scan}", step="read_series"),
    output:
        writes("work/series/{batch}.zip", "work/series/{batch}.json", step="read_series"),
    log:
        log_of("read_series"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("read_series"),
    shell:
        RUN_STEP


checkpoint check_cohort:
    """Decide which scans and regions are analysed."""
    input:
        reads("work/series/{batch}.json", "cohort/quality", "networks/labels", step="check_cohort"),
    output:
        writes(
            "cohort/scans",
            "cohort/regions",
            "cohort/roster",
            "cohort/table_one",
            "work/cohort/selection.json",
            step="check_cohort",
        ),
    log:
        log_of("check_cohort"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("check_cohort"),
    shell:
        RUN_STEP


rule draw_cohort:
    """Draw each figure for the screen and for print, with the table that it shows."""
    input:
        reads("<results>", step="draw_cohort"),
    output:
        writes(*figure_files("cohort"), *figure_files("quality"), step="draw_cohort"),
    log:
        log_of("draw_cohort"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("draw_cohort"),
    shell:
        RUN_STEP


rule cohort:
    input:
        results_of("cohort"),
