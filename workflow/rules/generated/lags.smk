# Lags. `make generated` writes this from dynconn.methods.lags.


rule transform_lags:
    """Turn each scan into values over time."""
    input:
        session.reads(
            "transform_lags",
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
        ),
    output:
        *session.writes(
            "transform_lags",
            "work/lags/courses/{batch}.zip",
        ),
    log:
        session.log("transform_lags"),
    conda:
        session.environment
    resources:
        **session.resources("transform_lags"),
    shell:
        session.command


rule measure_lags:
    """Publish the method's tables."""
    input:
        session.reads(
            "measure_lags",
            "work/cohort/selection.json",
            "work/lags/courses/{batch}.zip",
        ),
    output:
        *session.writes(
            "measure_lags",
            "lags/metrics",
            "lags/leads",
            "lags/time_scales",
            "lags/domains",
            "lags/edges.npy",
            "lags/mean.npy",
        ),
    log:
        session.log("measure_lags"),
    conda:
        session.environment
    resources:
        **session.resources("measure_lags"),
    shell:
        session.command


rule transform_surrogates_lags:
    """Apply the method to each scan's phase surrogates, and to its halves."""
    input:
        session.reads(
            "transform_surrogates_lags",
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
        ),
    output:
        *session.writes(
            "transform_surrogates_lags",
            "work/lags/surrogates/{batch}.zip",
        ),
    log:
        session.log("transform_surrogates_lags"),
    conda:
        session.environment
    resources:
        **session.resources("transform_surrogates_lags"),
    shell:
        session.command


rule check_lags:
    """Summarise each scan, its surrogates and its halves."""
    input:
        session.reads(
            "check_lags",
            "work/lags/courses/{batch}.zip",
            "work/lags/surrogates/{batch}.zip",
        ),
    output:
        *session.writes(
            "check_lags",
            "lags/checks",
        ),
    log:
        session.log("check_lags"),
    conda:
        session.environment
    resources:
        **session.resources("check_lags"),
    shell:
        session.command


rule examine_edges_lags:
    """In a large cohort, test one block of the edges of the method's maps."""
    input:
        session.reads(
            "examine_edges_lags",
            "work/cohort/selection.json",
            "cohort/roster",
            "lags/edges.npy",
        ),
    output:
        *session.writes(
            "examine_edges_lags",
            "work/lags/edge_blocks/{batch}.zip",
        ),
    log:
        session.log("examine_edges_lags"),
    conda:
        session.environment
    resources:
        **session.resources("examine_edges_lags"),
    shell:
        session.command


rule compare_edges_lags:
    """Test the edges of the method's maps: one by one, by subnetwork and as a whole."""
    input:
        session.reads(
            "compare_edges_lags",
            "work/cohort/selection.json",
            "cohort/roster",
            "lags/edges.npy",
            "work/lags/edge_blocks/{batch}.zip",
        ),
    output:
        *session.writes(
            "compare_edges_lags",
            "statistics/lags_cells.tsv.gz",
            "work/lags/edge_tests/maps.zip",
        ),
    log:
        session.log("compare_edges_lags"),
    conda:
        session.environment
    resources:
        **session.resources("compare_edges_lags"),
    shell:
        session.command


rule draw_lags:
    """Draw each figure for the screen and for print, with the table that it shows."""
    input:
        session.reads(
            "draw_lags",
            "<results>",
        ),
    output:
        *session.writes(
            "draw_lags",
            "figures/lags.png",
            "figures/lags.pdf",
            "figures/lags",
            "figures/lags_cells.png",
            "figures/lags_cells.pdf",
            "figures/lags_cells",
        ),
    log:
        session.log("draw_lags"),
    conda:
        session.environment
    resources:
        **session.resources("draw_lags"),
    shell:
        session.command


rule lags:
    input:
        session.target("lags"),
