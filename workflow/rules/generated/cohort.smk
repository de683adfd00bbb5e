# Cohort. `make generated` writes this from dynconn.analyses.cohort.


rule simulate_cohort:
    """Write a simulated cohort, as if it were a user's files."""
    input:
        session.reads(
            "simulate_cohort",
        ),
    output:
        *session.writes(
            "simulate_cohort",
            "simulated/scans",
            "simulated/change_points",
            "simulated/states.npy",
            "simulated/series/{scan}.npy",
            "simulated/events/{scan}.tsv",
        ),
    log:
        session.log("simulate_cohort"),
    conda:
        session.environment
    resources:
        **session.resources("simulate_cohort"),
    shell:
        session.command


rule survey_image:
    """Find a scan's brain and, for the group ICA, reduce its frames."""
    input:
        session.reads(
            "survey_image",
        ),
    output:
        *session.writes(
            "survey_image",
            "work/networks/coverage/{scan}.zip",
            "work/networks/reduced/{scan}.npy",
        ),
    log:
        session.log("survey_image"),
    conda:
        session.environment
    resources:
        **session.resources("survey_image"),
    shell:
        session.command


rule make_mask:
    """Make one mask for the cohort, from the scans that pass quality control."""
    input:
        session.reads(
            "make_mask",
            "work/networks/coverage/{scan}.zip",
        ),
    output:
        *session.writes(
            "make_mask",
            "work/networks/cohort/mask.zip",
        ),
    log:
        session.log("make_mask"),
    conda:
        session.environment
    resources:
        **session.resources("make_mask"),
    shell:
        session.command


rule find_networks:
    """Find the cohort's networks by group ICA, or bring the template onto its grid."""
    input:
        session.reads(
            "find_networks",
            "work/networks/cohort/mask.zip",
            "work/networks/coverage/{scan}.zip",
            "work/networks/reduced/{scan}.npy",
        ),
    output:
        *session.writes(
            "find_networks",
            "work/networks/cohort/networks.zip",
            "work/networks/cohort/fit.zip",
            "networks/maps.nii.gz",
            "networks/mask.nii.gz",
            "networks/maps.dscalar.nii",
            "networks/mask.dscalar.nii",
        ),
    log:
        session.log("find_networks"),
    conda:
        session.environment
    resources:
        **session.resources("find_networks"),
    shell:
        session.command


rule extract_series:
    """Take a scan's regional series from its image, and clean them if they are raw."""
    input:
        session.reads(
            "extract_series",
            "work/networks/cohort/networks.zip",
        ),
    output:
        *session.writes(
            "extract_series",
            "timeseries/{scan}",
            "work/images/{scan}.zip",
        ),
    log:
        session.log("extract_series"),
    conda:
        session.environment
    resources:
        **session.resources("extract_series"),
    shell:
        session.command


rule check_quality:
    """Check each scan's motion and its mask against the limits."""
    input:
        session.reads(
            "check_quality",
            "work/images/{scan}.zip",
        ),
    output:
        *session.writes(
            "check_quality",
            "cohort/quality",
        ),
    log:
        session.log("check_quality"),
    conda:
        session.environment
    resources:
        **session.resources("check_quality"),
    shell:
        session.command


rule describe_networks:
    """Give each network's peak, spectrum, grey matter and best match."""
    input:
        session.reads(
            "describe_networks",
            "work/networks/cohort/networks.zip",
            "work/networks/cohort/fit.zip",
            "work/images/{scan}.zip",
            "cohort/quality",
        ),
    output:
        *session.writes(
            "describe_networks",
            "networks/labels",
            "networks/spectra",
        ),
    log:
        session.log("describe_networks"),
    conda:
        session.environment
    resources:
        **session.resources("describe_networks"),
    shell:
        session.command


rule read_series:
    """Read each scan's series, and note its missing frames and dead regions."""
    input:
        session.reads(
            "read_series",
            "simulated/series/{scan}.npy",
            "timeseries/{scan}",
        ),
    output:
        *session.writes(
            "read_series",
            "work/series/{batch}.zip",
            "work/series/{batch}.json",
        ),
    log:
        session.log("read_series"),
    conda:
        session.environment
    resources:
        **session.resources("read_series"),
    shell:
        session.command


checkpoint check_cohort:
    """Decide which scans and regions are analysed."""
    input:
        session.reads(
            "check_cohort",
            "work/series/{batch}.json",
            "cohort/quality",
            "networks/labels",
        ),
    output:
        *session.writes(
            "check_cohort",
            "cohort/scans",
            "cohort/regions",
            "cohort/roster",
            "cohort/table_one",
            "work/cohort/selection.json",
        ),
    log:
        session.log("check_cohort"),
    conda:
        session.environment
    resources:
        **session.resources("check_cohort"),
    shell:
        session.command


rule draw_cohort:
    """Draw each figure for the screen and for print, with the table that it shows."""
    input:
        session.reads(
            "draw_cohort",
            "<results>",
        ),
    output:
        *session.writes(
            "draw_cohort",
            "figures/cohort.png",
            "figures/cohort.pdf",
            "figures/cohort",
            "figures/quality.png",
            "figures/quality.pdf",
            "figures/quality",
        ),
    log:
        session.log("draw_cohort"),
    conda:
        session.environment
    resources:
        **session.resources("draw_cohort"),
    shell:
        session.command


rule cohort:
    input:
        session.target("cohort"),
