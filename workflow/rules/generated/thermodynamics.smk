# Graph thermodynamics. `make generated` writes this from dynconn.methods.thermodynamics.


rule transform_thermodynamics:
    """Turn each scan into values over time."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            step="transform_thermodynamics",
        ),
    output:
        writes("work/thermodynamics/courses/{batch}.zip", step="transform_thermodynamics"),
    log:
        log_of("transform_thermodynamics"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("transform_thermodynamics"),
    shell:
        RUN_STEP


rule measure_thermodynamics:
    """Publish the method's tables."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/thermodynamics/courses/{batch}.zip",
            step="measure_thermodynamics",
        ),
    output:
        writes(
            "thermodynamics/windows",
            "thermodynamics/node_energy",
            "thermodynamics/summary",
            step="measure_thermodynamics",
        ),
    log:
        log_of("measure_thermodynamics"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("measure_thermodynamics"),
    shell:
        RUN_STEP


rule compare_thermodynamics:
    """Compare the groups' distributions, and rank the regions."""
    input:
        reads(
            "cohort/roster",
            "thermodynamics/summary",
            "thermodynamics/node_energy",
            step="compare_thermodynamics",
        ),
    output:
        writes("statistics/distributions", "statistics/top_regions", step="compare_thermodynamics"),
    log:
        log_of("compare_thermodynamics"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("compare_thermodynamics"),
    shell:
        RUN_STEP


rule transform_surrogates_thermodynamics:
    """Apply the method to each scan's phase surrogates, and to its halves."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            step="transform_surrogates_thermodynamics",
        ),
    output:
        writes(
            "work/thermodynamics/surrogates/{batch}.zip",
            step="transform_surrogates_thermodynamics",
        ),
    log:
        log_of("transform_surrogates_thermodynamics"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("transform_surrogates_thermodynamics"),
    shell:
        RUN_STEP


rule transform_second_surrogates_thermodynamics:
    """Apply the method to as many surrogates again, for the known conditions."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            step="transform_second_surrogates_thermodynamics",
        ),
    output:
        writes(
            "work/thermodynamics/second/surrogates/{batch}.zip",
            step="transform_second_surrogates_thermodynamics",
        ),
    log:
        log_of("transform_second_surrogates_thermodynamics"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("transform_second_surrogates_thermodynamics"),
    shell:
        RUN_STEP


rule check_thermodynamics:
    """Summarise each scan, its surrogates and its halves."""
    input:
        reads(
            "work/thermodynamics/courses/{batch}.zip",
            "work/thermodynamics/surrogates/{batch}.zip",
            step="check_thermodynamics",
        ),
    output:
        writes("thermodynamics/checks", step="check_thermodynamics"),
    log:
        log_of("check_thermodynamics"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("check_thermodynamics"),
    shell:
        RUN_STEP


rule draw_thermodynamics:
    """Draw each figure for the screen and for print, with the table that it shows."""
    input:
        reads("<results>", step="draw_thermodynamics"),
    output:
        writes(
            *figure_files("thermodynamic_curves"),
            *figure_files("thermodynamic_scatter"),
            *figure_files("node_energy"),
            *figure_files("node_energy_brain"),
            step="draw_thermodynamics",
        ),
    log:
        log_of("draw_thermodynamics"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("draw_thermodynamics"),
    shell:
        RUN_STEP


rule draw_scan_thermodynamics:
    """Draw one scan. This runs only when its figure is named."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            "cohort/roster",
            "work/thermodynamics/courses/{batch}.zip",
            step="draw_scan_thermodynamics",
        ),
    output:
        writes(*figure_files("thermodynamics/{scan}"), step="draw_scan_thermodynamics"),
    log:
        log_of("draw_scan_thermodynamics"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("draw_scan_thermodynamics"),
    shell:
        RUN_STEP


rule thermodynamics:
    input:
        results_of("thermodynamics"),
