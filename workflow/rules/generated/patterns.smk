# Whole patterns. `make generated` writes this from dynconn.analyses.patterns.


rule check_edges:
    """Find the edges that `statistics.edges` names. A wrong name stops the run here."""
    input:
        reads("work/cohort/selection.json", step="check_edges"),
    output:
        writes("work/patterns/chosen_edges.json", step="check_edges"),
    log:
        log_of("check_edges"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("check_edges"),
    shell:
        RUN_STEP


rule compare_tangent_edges:
    """Test the pattern of static connectivity in tangent space."""
    input:
        reads(
            "work/cohort/selection.json",
            "cohort/roster",
            "work/tangent/edges/{batch}.zip",
            step="compare_tangent_edges",
        ),
    output:
        writes("work/static/tangent_tests/maps.zip", step="compare_tangent_edges"),
    log:
        log_of("compare_tangent_edges"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("compare_tangent_edges"),
    shell:
        RUN_STEP


rule combine_patterns:
    """Test each method's whole pattern, and name the surviving subnetworks and edges."""
    input:
        reads(
            "work/cohort/selection.json",
            "cohort/roster",
            "<features>",
            "work/*_tests/maps.zip",
            step="combine_patterns",
        ),
    output:
        writes(
            "statistics/patterns",
            "statistics/subnetworks",
            "statistics/surviving_edges",
            "patterns/families",
            "patterns/domains",
            "patterns/regions",
            "patterns/edges",
            step="combine_patterns",
        ),
    log:
        log_of("combine_patterns"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("combine_patterns"),
    shell:
        RUN_STEP


rule gather_features:
    """Put every feature into one table, beside the sheet's columns."""
    input:
        reads("cohort/roster", "<features>", step="gather_features"),
    output:
        writes("features", step="gather_features"),
    log:
        log_of("gather_features"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("gather_features"),
    shell:
        RUN_STEP


rule find_tangent_reference:
    """Find the mean covariance, at which tangent space is taken."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            "work/static/courses/{batch}.zip",
            "cohort/roster",
            step="find_tangent_reference",
        ),
    output:
        writes("work/tangent/whitening.npy", step="find_tangent_reference"),
    log:
        log_of("find_tangent_reference"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("find_tangent_reference"),
    shell:
        RUN_STEP


rule transform_tangent:
    """Take each scan's static connectivity into tangent space."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            "work/static/courses/{batch}.zip",
            "work/tangent/whitening.npy",
            step="transform_tangent",
        ),
    output:
        writes("work/tangent/edges/{batch}.zip", step="transform_tangent"),
    log:
        log_of("transform_tangent"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("transform_tangent"),
    shell:
        RUN_STEP


rule draw_patterns:
    """Draw each figure for the screen and for print, with the table that it shows."""
    input:
        reads("<results>", step="draw_patterns"),
    output:
        writes(*figure_files("pattern_places"), *figure_files("subnetworks"), step="draw_patterns"),
    log:
        log_of("draw_patterns"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("draw_patterns"),
    shell:
        RUN_STEP


rule patterns:
    input:
        results_of("patterns"),
