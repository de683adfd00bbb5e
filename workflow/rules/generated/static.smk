# Static connectivity. `make generated` writes this from dynconn.methods.static.


rule transform_static:
    """Turn each scan into values over time."""
    input:
        session.reads(
            "transform_static",
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
        ),
    output:
        *session.writes(
            "transform_static",
            "work/static/courses/{batch}.zip",
        ),
    log:
        session.log("transform_static"),
    conda:
        session.environment
    resources:
        **session.resources("transform_static"),
    shell:
        session.command


rule measure_static:
    """Publish the method's tables."""
    input:
        session.reads(
            "measure_static",
            "work/cohort/selection.json",
            "work/static/courses/{batch}.zip",
        ),
    output:
        *session.writes(
            "measure_static",
            "static/metrics",
            "static/domains",
            "static/mean.npy",
            "static/edges.npy",
        ),
    log:
        session.log("measure_static"),
    conda:
        session.environment
    resources:
        **session.resources("measure_static"),
    shell:
        session.command


rule transform_surrogates_static:
    """Apply the method to each scan's phase surrogates, and to its halves."""
    input:
        session.reads(
            "transform_surrogates_static",
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
        ),
    output:
        *session.writes(
            "transform_surrogates_static",
            "work/static/surrogates/{batch}.zip",
        ),
    log:
        session.log("transform_surrogates_static"),
    conda:
        session.environment
    resources:
        **session.resources("transform_surrogates_static"),
    shell:
        session.command


rule check_static:
    """Summarise each scan, its surrogates and its halves."""
    input:
        session.reads(
            "check_static",
            "work/static/courses/{batch}.zip",
            "work/static/surrogates/{batch}.zip",
        ),
    output:
        *session.writes(
            "check_static",
            "static/checks",
        ),
    log:
        session.log("check_static"),
    conda:
        session.environment
    resources:
        **session.resources("check_static"),
    shell:
        session.command


rule examine_edges_static:
    """In a large cohort, test one block of the edges of the method's maps."""
    input:
        session.reads(
            "examine_edges_static",
            "work/cohort/selection.json",
            "cohort/roster",
            "static/edges.npy",
        ),
    output:
        *session.writes(
            "examine_edges_static",
            "work/static/edge_blocks/{batch}.zip",
        ),
    log:
        session.log("examine_edges_static"),
    conda:
        session.environment
    resources:
        **session.resources("examine_edges_static"),
    shell:
        session.command


rule compare_edges_static:
    """Test the edges of the method's maps: one by one, by subnetwork and as a whole."""
    input:
        session.reads(
            "compare_edges_static",
            "work/cohort/selection.json",
            "cohort/roster",
            "static/edges.npy",
            "work/static/edge_blocks/{batch}.zip",
        ),
    output:
        *session.writes(
            "compare_edges_static",
            "statistics/static_cells.tsv.gz",
            "work/static/edge_tests/maps.zip",
        ),
    log:
        session.log("compare_edges_static"),
    conda:
        session.environment
    resources:
        **session.resources("compare_edges_static"),
    shell:
        session.command


rule draw_static:
    """Draw each figure for the screen and for print, with the table that it shows."""
    input:
        session.reads(
            "draw_static",
            "<results>",
        ),
    output:
        *session.writes(
            "draw_static",
            "figures/static_connectivity.png",
            "figures/static_connectivity.pdf",
            "figures/static_connectivity",
            "figures/static_cells.png",
            "figures/static_cells.pdf",
            "figures/static_cells",
        ),
    log:
        session.log("draw_static"),
    conda:
        session.environment
    resources:
        **session.resources("draw_static"),
    shell:
        session.command


rule static:
    input:
        session.target("static"),
