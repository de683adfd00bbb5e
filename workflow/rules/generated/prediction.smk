# Prediction. `make generated` writes this from dynconn.analyses.prediction.


rule fit_predictors:
    """Fit one part of a large cohort's models."""
    input:
        session.reads(
            "fit_predictors",
            "work/cohort/selection.json",
            "cohort/roster",
            "<features>",
            "*/edges.npy",
            "work/tangent/edges/{batch}.zip",
        ),
    output:
        *session.writes(
            "fit_predictors",
            "work/prediction/fits/{batch}.zip",
        ),
    log:
        session.log("fit_predictors"),
    conda:
        session.environment
    resources:
        **session.resources("fit_predictors"),
    shell:
        session.command


rule predict_groups:
    """Predict each contrast in held-out subjects, from each set of features."""
    input:
        session.reads(
            "predict_groups",
            "work/cohort/selection.json",
            "cohort/roster",
            "<features>",
            "*/edges.npy",
            "work/tangent/edges/{batch}.zip",
            "work/tangent/whitening.npy",
            "work/prediction/fits/{batch}.zip",
        ),
    output:
        *session.writes(
            "predict_groups",
            "prediction/auroc",
            "prediction/performance",
            "prediction/scores",
            "prediction/sites",
            "prediction/learning",
            "prediction/refused",
            "prediction/patterns.tsv.gz",
            "prediction/stability",
            "prediction/predictor.npz",
        ),
    log:
        session.log("predict_groups"),
    conda:
        session.environment
    resources:
        **session.resources("predict_groups"),
    shell:
        session.command


rule transform_discovery_tangent:
    """Take each scan into the tangent space of the discovery run."""
    input:
        session.reads(
            "transform_discovery_tangent",
            "work/cohort/selection.json",
            "work/series/{batch}.zip",
            "work/static/courses/{batch}.zip",
        ),
    output:
        *session.writes(
            "transform_discovery_tangent",
            "work/prediction/tangent/{batch}.zip",
        ),
    log:
        session.log("transform_discovery_tangent"),
    conda:
        session.environment
    resources:
        **session.resources("transform_discovery_tangent"),
    shell:
        session.command


rule predict_externally:
    """Apply the discovery run's predictor to this cohort."""
    input:
        session.reads(
            "predict_externally",
            "work/cohort/selection.json",
            "cohort/roster",
            "<features>",
            "*/edges.npy",
            "work/prediction/tangent/{batch}.zip",
        ),
    output:
        *session.writes(
            "predict_externally",
            "prediction/external",
            "prediction/external_scores",
        ),
    log:
        session.log("predict_externally"),
    conda:
        session.environment
    resources:
        **session.resources("predict_externally"),
    shell:
        session.command


rule draw_prediction:
    """Draw each figure for the screen and for print, with the table that it shows."""
    input:
        session.reads(
            "draw_prediction",
            "<results>",
        ),
    output:
        *session.writes(
            "draw_prediction",
            "figures/prediction.png",
            "figures/prediction.pdf",
            "figures/prediction",
            "figures/prediction_scores.png",
            "figures/prediction_scores.pdf",
            "figures/prediction_scores",
            "figures/prediction_sites.png",
            "figures/prediction_sites.pdf",
            "figures/prediction_sites",
            "figures/prediction_learning.png",
            "figures/prediction_learning.pdf",
            "figures/prediction_learning",
            "figures/prediction_patterns.png",
            "figures/prediction_patterns.pdf",
            "figures/prediction_patterns",
            "figures/prediction_external.png",
            "figures/prediction_external.pdf",
            "figures/prediction_external",
        ),
    log:
        session.log("draw_prediction"),
    conda:
        session.environment
    resources:
        **session.resources("draw_prediction"),
    shell:
        session.command


rule prediction:
    input:
        session.target("prediction"),
