# Whole patterns. `make generated` writes this from dynconn.analyses.patterns.


rule check_edges:
    """Find the edges that `statistics.edges` names. A wrong name stops the run here."""
    input:
        session.reads(
            "check_edges",
            "work/cohort/selection.json",
        ),
    output:
        *session.writes(
            "check_edges",
            "work/patterns/chosen_edges.json",
        ),
    log:
        session.log("check_edges"),
    conda:
        session.environment
    resources:
        **session.resources("check_edges"),
    shell:
        session.command


rule compare_tangent_edges:
    """Test the pattern of static connectivity in tangent space."""
    input:
        session.reads(
            "compare_tangent_edges",
            "work/cohort/selection.json",
            "cohort/roster",
            "work/tangent/edges/{batch}.zip",
        ),
    output:
        *session.writes(
            "compare_tangent_edges",
            "work/static/tangent_tests/maps.zip",
        ),
    log:
        session.log("compare_tangent_edges"),
    conda:
        session.environment
    resources:
        **session.resources("compare_tangent_edges"),
    shell:
        session.command


rule combine_patterns:
    """Test each method's whole pattern, and name the surviving subnetworks and edges."""
    input:
        session.reads(
            "combine_patterns",
            "work/cohort/selection.json",
            "cohort/roster",
            "<features>",
            "work/*_tests/maps.zip",
        ),
    output:
        *session.writes(
            "combine_patterns",
            "statistics/patterns",
            "statistics/subnetworks",
            "statistics/surviving_edges",
            "patterns/families",
            "patterns/domains",
            "patterns/regions",
            "patterns/edges",
        ),
    log:
        session.log("combine_patterns"),
    conda:
        session.environment
    resources:
        **session.resources("combine_patterns"),
    shell:
        session.command


rule gather_features:
    """Put every feature into one table, beside the sheet's columns."""
    input:
        session.reads(
            "gather_features",
            "cohort/roster",
            "<features>",
        ),
    output:
        *session.writes(
            "gather_features",
            "features",
        ),
    log:
        session.log("gather_features"),
    conda:
        session.environment
    resources:
        **session.resources("gather_features"),
    shell:
        session.command


rule find_tangent_reference:
    """Find the mean covariance, at which tangent space is taken."""
    input:
        session.reads(
            "find_tangent_reference",
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            "work/static/courses/{batch}.zip",
            "cohort/roster",
        ),
    output:
        *session.writes(
            "find_tangent_reference",
            "work/tangent/whitening.npy",
        ),
    log:
        session.log("find_tangent_reference"),
    conda:
        session.environment
    resources:
        **session.resources("find_tangent_reference"),
    shell:
        session.command


rule transform_tangent:
    """Take each scan's static connectivity into tangent space."""
    input:
        session.reads(
            "transform_tangent",
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            "work/static/courses/{batch}.zip",
            "work/tangent/whitening.npy",
        ),
    output:
        *session.writes(
            "transform_tangent",
            "work/tangent/edges/{batch}.zip",
        ),
    log:
        session.log("transform_tangent"),
    conda:
        session.environment
    resources:
        **session.resources("transform_tangent"),
    shell:
        session.command


rule draw_patterns:
    """Draw each figure for the screen and for print, with the table that it shows."""
    input:
        session.reads(
            "draw_patterns",
            "<results>",
        ),
    output:
        *session.writes(
            "draw_patterns",
            "figures/pattern_places.png",
            "figures/pattern_places.pdf",
            "figures/pattern_places",
            "figures/subnetworks.png",
            "figures/subnetworks.pdf",
            "figures/subnetworks",
        ),
    log:
        session.log("draw_patterns"),
    conda:
        session.environment
    resources:
        **session.resources("draw_patterns"),
    shell:
        session.command


rule patterns:
    input:
        session.target("patterns"),
