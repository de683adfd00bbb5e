"""The networks that ICA finds in images: maps to look at, and voxel-wise tests."""

from dynconn.cohort.images.stages import NETWORKS, has_networks, image_files, scan_memory
from dynconn.core.contract import Analysis, by_name
from dynconn.core.deferred import deferred_imports
from dynconn.core.steps import METHOD_TABLES, ROSTER, Outline, Step

with deferred_imports():
    from . import figures, report, steps

SCAN_FILES = image_files("networks/scans/{scan}")
TEST_FILES = image_files("networks/voxel_t", "networks/voxel_logp", "networks/voxel_clusters")
STATE_FILES = image_files("networks/states/{batch}")
PUBLISHED = tuple(
    f"networks/{name}" for name in ("labels", "spectra", "maps.*", "mask.*", "voxel_*", "clusters")
)


def _has_tests(run: Outline) -> bool:
    return bool(run.settings.images.voxel_tests) and has_networks(run)


ANALYSIS = Analysis(
    name="networks",
    title="Networks",
    description="The networks whose time courses were analysed, as ICA found them in the images.",
    when=lambda settings: settings.images.uses_ica,
    tables=("networks/labels",),
    also_builds=(*PUBLISHED, "figures/networks.png"),
    steps=(
        Step(
            run=steps.save_scan_maps,
            about="Save a scan's own maps of the networks.",
            reads=(NETWORKS,),
            writes=tuple(SCAN_FILES),
            writes_when=SCAN_FILES,
            when=has_networks,
            memory=scan_memory,
        ),
        Step(
            run=steps.collect_scan_maps,
            about="Find a scan's own maps within the cohort's mask, for the voxel-wise tests.",
            reads=(NETWORKS,),
            writes=("work/networks/scans/{scan}.zip",),
            when=_has_tests,
            prepares_series=True,
            memory=scan_memory,
        ),
        Step(
            run=steps.compare_scan_maps,
            about="Test the subjects' maps voxel by voxel.",
            reads=(
                NETWORKS,
                "work/networks/scans/{scan}.zip",
                "cohort/scans",
                "cohort/regions",
                ROSTER,
            ),
            writes=("networks/voxel_tests", "networks/clusters", *TEST_FILES),
            writes_when=TEST_FILES,
            when=_has_tests,
            memory=lambda size: 3000,
            minutes=lambda size: 30 + 0.01 * size.input_mb,
        ),
        Step(
            run=steps.save_states,
            about="Save a method's states as an image, with each region's value in its voxels.",
            reads=(METHOD_TABLES, "cohort/regions", ROSTER, "networks/maps.*"),
            writes=tuple(STATE_FILES),
            writes_when=STATE_FILES,
            batches=lambda run: [m for m in run.settings.methods if run.settings.method(m).anatomy],
            memory=lambda size: 3000,
        ),
    ),
    figures=by_name(figures.networks, figures.voxel_clusters),
    figure_reads=(*PUBLISHED, "cohort/regions", ROSTER),
    figure_needs={"networks": "networks/labels", "voxel_clusters": "networks/clusters"},
    section=report.section,
    methods_text=report.methods_text,
    results_text=report.results_text,
    findings=report.findings,
)
