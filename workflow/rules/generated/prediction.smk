# Prediction. `make generated` writes this from dynconn.analyses.prediction.


rule predict_in_parts:
    """Fit one part of a large cohort's models."""
    input:
        reads(
            "work/cohort/selection.json",
            "cohort/roster",
            "<features>",
            "*/edges.npy",
            "work/tangent/edges/{batch}.zip",
            step="predict_in_parts",
        ),
    output:
        writes("work/prediction/fits/{batch}.zip", step="predict_in_parts"),
    log:
        log_of("predict_in_parts"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("predict_in_parts"),
    shell:
        RUN_STEP


rule predict_groups:
    """Predict each contrast in held-out subjects, from each set of features."""
    input:
        reads(
            "work/cohort/selection.json",
            "cohort/roster",
            "<features>",
            "*/edges.npy",
            "work/tangent/edges/{batch}.zip",
            "work/tangent/whitening.npy",
            "work/prediction/fits/{batch}.zip",
            step="predict_groups",
        ),
    output:
        writes(
            "prediction/auroc",
            "prediction/performance",
            "prediction/scores",
            "prediction/sites",
            "prediction/learning",
            "prediction/refused",
            "prediction/patterns.tsv.gz",
            "prediction/stability",
            "prediction/predictor.npz",
            step="predict_groups",
        ),
    log:
        log_of("predict_groups"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("predict_groups"),
    shell:
        RUN_STEP


rule transform_discovery_tangent:
    """Take each scan into the tangent space of the discovery run."""
    input:
        reads(
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            "work/static/courses/{batch}.zip",
            step="transform_discovery_tangent",
        ),
    output:
        writes("work/prediction/tangent/{batch}.zip", step="transform_discovery_tangent"),
    log:
        log_of("transform_discovery_tangent"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("transform_discovery_tangent"),
    shell:
        RUN_STEP


rule predict_externally:
    """Apply the discovery run's predictor to this cohort."""
    input:
        reads(
            "work/cohort/selection.json",
            "cohort/roster",
            "<features>",
            "*/edges.npy",
            "work/prediction/tangent/{batch}.zip",
            step="predict_externally",
        ),
    output:
        writes("prediction/external", "prediction/external_scores", step="predict_externally"),
    log:
        log_of("predict_externally"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("predict_externally"),
    shell:
        RUN_STEP


rule draw_prediction:
    """Draw each figure for the screen and for print, with the table that it shows."""
    input:
        reads("<results>", step="draw_prediction"),
    output:
        writes(
            *figure_files("prediction"),
            *figure_files("prediction_scores"),
            *figure_files("prediction_sites"),
            *figure_files("prediction_learning"),
            *figure_files("prediction_patterns"),
            *figure_files("prediction_external"),
            step="draw_prediction",
        ),
    log:
        log_of("draw_prediction"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("draw_prediction"),
    shell:
        RUN_STEP


rule prediction:
    input:
        results_of("prediction"),
