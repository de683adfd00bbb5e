# Discrete states. `make generated` writes this from dynconn.methods.discrete.


rule fit_discrete:
    """Fit the model to the cohort, or take it from an earlier run."""
    input:
        session.reads(
            "fit_discrete",
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
        ),
    output:
        *session.writes(
            "fit_discrete",
            "work/discrete/model/model.zip",
        ),
    log:
        session.log("fit_discrete"),
    conda:
        session.environment
    resources:
        **session.resources("fit_discrete"),
    shell:
        session.command


rule transform_discrete:
    """Turn each scan into values over time."""
    input:
        session.reads(
            "transform_discrete",
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            "work/discrete/model/model.zip",
        ),
    output:
        *session.writes(
            "transform_discrete",
            "work/discrete/courses/{batch}.zip",
        ),
    log:
        session.log("transform_discrete"),
    conda:
        session.environment
    resources:
        **session.resources("transform_discrete"),
    shell:
        session.command


rule measure_discrete:
    """Publish the method's tables."""
    input:
        session.reads(
            "measure_discrete",
            "work/cohort/selection.json",
            "work/discrete/model/model.zip",
            "work/discrete/courses/{batch}.zip",
        ),
    output:
        *session.writes(
            "measure_discrete",
            "states/discrete",
            "states/discrete_labels",
            "states/discrete_transitions",
            "states/discrete_stability",
            "states/discrete_count_curve",
            "states/discrete_model.json",
            "states/discrete_centroids.npy",
            "states/discrete_domains",
        ),
    log:
        session.log("measure_discrete"),
    conda:
        session.environment
    resources:
        **session.resources("measure_discrete"),
    shell:
        session.command


rule transform_surrogates_discrete:
    """Apply the method to each scan's phase surrogates, and to its halves."""
    input:
        session.reads(
            "transform_surrogates_discrete",
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            "work/discrete/model/model.zip",
        ),
    output:
        *session.writes(
            "transform_surrogates_discrete",
            "work/discrete/surrogates/{batch}.zip",
        ),
    log:
        session.log("transform_surrogates_discrete"),
    conda:
        session.environment
    resources:
        **session.resources("transform_surrogates_discrete"),
    shell:
        session.command


rule transform_second_surrogates_discrete:
    """Apply the method to as many surrogates again, for the known conditions."""
    input:
        session.reads(
            "transform_second_surrogates_discrete",
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            "work/discrete/model/model.zip",
        ),
    output:
        *session.writes(
            "transform_second_surrogates_discrete",
            "work/discrete/second/surrogates/{batch}.zip",
        ),
    log:
        session.log("transform_second_surrogates_discrete"),
    conda:
        session.environment
    resources:
        **session.resources("transform_second_surrogates_discrete"),
    shell:
        session.command


rule check_discrete:
    """Summarise each scan, its surrogates and its halves."""
    input:
        session.reads(
            "check_discrete",
            "work/discrete/courses/{batch}.zip",
            "work/discrete/surrogates/{batch}.zip",
            "states/discrete",
            "states/discrete_labels",
            "states/discrete_transitions",
            "states/discrete_stability",
            "states/discrete_count_curve",
            "states/discrete_model.json",
            "states/discrete_centroids.npy",
            "states/discrete_domains",
        ),
    output:
        *session.writes(
            "check_discrete",
            "discrete/checks",
        ),
    log:
        session.log("check_discrete"),
    conda:
        session.environment
    resources:
        **session.resources("check_discrete"),
    shell:
        session.command


rule examine_edges_discrete:
    """In a large cohort, test one block of the edges of the method's maps."""
    input:
        session.reads(
            "examine_edges_discrete",
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            "cohort/roster",
            "work/discrete/model/model.zip",
            "work/discrete/courses/{batch}.zip",
        ),
    output:
        *session.writes(
            "examine_edges_discrete",
            "work/discrete/edge_blocks/{batch}.zip",
        ),
    log:
        session.log("examine_edges_discrete"),
    conda:
        session.environment
    resources:
        **session.resources("examine_edges_discrete"),
    shell:
        session.command


rule compare_edges_discrete:
    """Test the edges of the method's maps: one by one, by subnetwork and as a whole."""
    input:
        session.reads(
            "compare_edges_discrete",
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            "cohort/roster",
            "work/discrete/model/model.zip",
            "work/discrete/courses/{batch}.zip",
            "work/discrete/edge_blocks/{batch}.zip",
        ),
    output:
        *session.writes(
            "compare_edges_discrete",
            "statistics/discrete_cells.tsv.gz",
            "work/discrete/edge_tests/maps.zip",
        ),
    log:
        session.log("compare_edges_discrete"),
    conda:
        session.environment
    resources:
        **session.resources("compare_edges_discrete"),
    shell:
        session.command


rule draw_discrete:
    """Draw each figure for the screen and for print, with the table that it shows."""
    input:
        session.reads(
            "draw_discrete",
            "<results>",
        ),
    output:
        *session.writes(
            "draw_discrete",
            "figures/discrete_states.png",
            "figures/discrete_states.pdf",
            "figures/discrete_states",
            "figures/discrete_anatomy.png",
            "figures/discrete_anatomy.pdf",
            "figures/discrete_anatomy",
            "figures/discrete_count.png",
            "figures/discrete_count.pdf",
            "figures/discrete_count",
            "figures/discrete_sequences.png",
            "figures/discrete_sequences.pdf",
            "figures/discrete_sequences",
            "figures/discrete_differences.png",
            "figures/discrete_differences.pdf",
            "figures/discrete_differences",
            "figures/discrete_cells.png",
            "figures/discrete_cells.pdf",
            "figures/discrete_cells",
        ),
    log:
        session.log("draw_discrete"),
    conda:
        session.environment
    resources:
        **session.resources("draw_discrete"),
    shell:
        session.command


rule discrete:
    input:
        session.target("discrete"),
