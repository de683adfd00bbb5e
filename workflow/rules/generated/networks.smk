# Networks. `make generated` writes this from dynconn.analyses.networks.


rule save_scan_maps:
    """Save a scan's own maps of the networks."""
    input:
        reads("work/networks/cohort/networks.zip", step="save_scan_maps"),
    output:
        writes(
            "networks/scans/{scan}.nii.gz",
            "networks/scans/{scan}.dscalar.nii",
            step="save_scan_maps",
        ),
    log:
        log_of("save_scan_maps"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("save_scan_maps"),
    shell:
        RUN_STEP


rule collect_scan_maps:
    """Find a scan's own maps within the cohort's mask, for the voxel-wise tests."""
    input:
        reads("work/networks/cohort/networks.zip", step="collect_scan_maps"),
    output:
        writes("work/networks/scans/{scan}.zip", step="collect_scan_maps"),
    log:
        log_of("collect_scan_maps"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("collect_scan_maps"),
    shell:
        RUN_STEP


rule compare_scan_maps:
    """Test the subjects' maps voxel by voxel."""
    input:
        reads(
            "work/networks/cohort/networks.zip",
            "work/networks/scans/{scan}.zip",
            "cohort/scans",
            "cohort/regions",
            "cohort/roster",
            step="compare_scan_maps",
        ),
    output:
        writes(
            "networks/voxel_tests",
            "networks/clusters",
            "networks/voxel_t.nii.gz",
            "networks/voxel_logp.nii.gz",
            "networks/voxel_clusters.nii.gz",
            "networks/voxel_t.dscalar.nii",
            "networks/voxel_logp.dscalar.nii",
            "networks/voxel_clusters.dscalar.nii",
            step="compare_scan_maps",
        ),
    log:
        log_of("compare_scan_maps"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("compare_scan_maps"),
    shell:
        RUN_STEP


rule save_states:
    """Save a method's states as an image, with each region's value in its voxels."""
    input:
        reads(
            "<method tables>",
            "cohort/regions",
            "cohort/roster",
            "networks/maps.*",
            step="save_states",
        ),
    output:
        writes(
            "networks/states/{batch}.nii.gz",
            "networks/states/{batch}.dscalar.nii",
            step="save_states",
        ),
    log:
        log_of("save_states"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("save_states"),
    shell:
        RUN_STEP


rule draw_networks:
    """Draw each figure for the screen and for print, with the table that it shows."""
    input:
        reads(
            "networks/labels",
            "networks/spectra",
            "networks/maps.*",
            "networks/mask.*",
            "networks/voxel_*",
            "networks/clusters",
            "cohort/regions",
            "cohort/roster",
            step="draw_networks",
        ),
    output:
        writes(*figure_files("networks"), *figure_files("voxel_clusters"), step="draw_networks"),
    log:
        log_of("draw_networks"),
    conda:
        ENVIRONMENT
    resources:
        **resources_of("draw_networks"),
    shell:
        RUN_STEP


rule networks:
    input:
        results_of("networks"),
