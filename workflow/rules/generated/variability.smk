# Variability. `make generated` writes this from dynconn.methods.variability.


rule transform_variability:
    """Turn each scan into values over time."""
    input:
        session.reads(
            "transform_variability",
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
        ),
    output:
        *session.writes(
            "transform_variability",
            "work/variability/courses/{batch}.zip",
        ),
    log:
        session.log("transform_variability"),
    conda:
        session.environment
    resources:
        **session.resources("transform_variability"),
    shell:
        session.command


rule measure_variability:
    """Publish the method's tables."""
    input:
        session.reads(
            "measure_variability",
            "work/cohort/selection.json",
            "work/variability/courses/{batch}.zip",
        ),
    output:
        *session.writes(
            "measure_variability",
            "variability/metrics",
            "variability/regions",
            "variability/domains",
            "variability/edges.npy",
            "variability/mean.npy",
        ),
    log:
        session.log("measure_variability"),
    conda:
        session.environment
    resources:
        **session.resources("measure_variability"),
    shell:
        session.command


rule transform_surrogates_variability:
    """Apply the method to each scan's phase surrogates, and to its halves."""
    input:
        session.reads(
            "transform_surrogates_variability",
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
        ),
    output:
        *session.writes(
            "transform_surrogates_variability",
            "work/variability/surrogates/{batch}.zip",
        ),
    log:
        session.log("transform_surrogates_variability"),
    conda:
        session.environment
    resources:
        **session.resources("transform_surrogates_variability"),
    shell:
        session.command


rule check_variability:
    """Summarise each scan, its surrogates and its halves."""
    input:
        session.reads(
            "check_variability",
            "work/variability/courses/{batch}.zip",
            "work/variability/surrogates/{batch}.zip",
        ),
    output:
        *session.writes(
            "check_variability",
            "variability/checks",
        ),
    log:
        session.log("check_variability"),
    conda:
        session.environment
    resources:
        **session.resources("check_variability"),
    shell:
        session.command


rule examine_edges_variability:
    """In a large cohort, test one block of the edges of the method's maps."""
    input:
        session.reads(
            "examine_edges_variability",
            "work/cohort/selection.json",
            "cohort/roster",
            "variability/edges.npy",
        ),
    output:
        *session.writes(
            "examine_edges_variability",
            "work/variability/edge_blocks/{batch}.zip",
        ),
    log:
        session.log("examine_edges_variability"),
    conda:
        session.environment
    resources:
        **session.resources("examine_edges_variability"),
    shell:
        session.command


rule compare_edges_variability:
    """Test the edges of the method's maps: one by one, by subnetwork and as a whole."""
    input:
        session.reads(
            "compare_edges_variability",
            "work/cohort/selection.json",
            "cohort/roster",
            "variability/edges.npy",
            "work/variability/edge_blocks/{batch}.zip",
        ),
    output:
        *session.writes(
            "compare_edges_variability",
            "statistics/variability_cells.tsv.gz",
            "work/variability/edge_tests/maps.zip",
        ),
    log:
        session.log("compare_edges_variability"),
    conda:
        session.environment
    resources:
        **session.resources("compare_edges_variability"),
    shell:
        session.command


rule draw_variability:
    """Draw each figure for the screen and for print, with the table that it shows."""
    input:
        session.reads(
            "draw_variability",
            "<results>",
        ),
    output:
        *session.writes(
            "draw_variability",
            "figures/variability.png",
            "figures/variability.pdf",
            "figures/variability",
            "figures/variability_cells.png",
            "figures/variability_cells.pdf",
            "figures/variability_cells",
        ),
    log:
        session.log("draw_variability"),
    conda:
        session.environment
    resources:
        **session.resources("draw_variability"),
    shell:
        session.command


rule variability:
    input:
        session.target("variability"),
