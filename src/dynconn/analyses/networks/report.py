"""The report's section and texts on the networks."""

from collections.abc import Iterator

from dynconn.core.blocks import Block, Figure, Folded, Notice, Paragraph, Table, cite, code, link
from dynconn.core.formatting import count, listed, probability
from dynconn.core.study import Study
from dynconn.report.findings import Findings

#: A component whose halves agree less than this is named as unstable.
UNSTABLE_R = 0.5


def section(study: Study) -> Iterator[Block]:
    labels, facts = study.table("networks/labels"), study.metadata("networks/labels")
    used = labels[(study.table("cohort/regions")["status"] == "included").to_numpy()]
    noise, grey = (facts["chance"][name] for name in ("low_frequency_share", "grey_matter"))
    sentences = [
        f"{len(used)} of the {len(labels)} networks were analysed.",
        "A true network lies in grey matter, and has most of its power at low frequencies.",
        noise and f"White noise would have {noise:.0%} of its power there.",
        grey and f"The mask as a whole is {grey:.0%} grey matter.",
        f"To leave out an artefact, put its number in {code('regions.drop')}. No ICA is run again.",
    ]
    yield Paragraph(" ".join(filter(None, sentences)))
    if study.settings.images.components and len(used) == len(labels):
        yield Notice(
            "Every component of the group ICA was analysed, and that includes any artefacts.",
            beside_findings=True,
            remedy=f"Look at the maps, and list the artefacts in {code('regions.drop')}.",
        )
    if len(unstable := used[used["half_stability"] < UNSTABLE_R]):
        yield Notice(
            f"The two halves of the cohort agree at less than r = {UNSTABLE_R} on "
            f"{listed(unstable['name'])}.",
            remedy=f"Look at their maps. A lower {code('images.components')} gives steadier ones.",
        )
    yield Figure("networks")
    yield Folded("Each network's scores", [Table("Networks", "networks/labels")])
    if study.has("networks/voxel_tests"):
        yield from map(Paragraph, results_text(study))
        yield Figure("voxel_clusters")
        if len(study.table("networks/clusters")):
            yield Table("Clusters that survive the correction", "networks/clusters")


def methods_text(study: Study) -> Iterator[str]:
    images, facts = study.settings.images, study.metadata("networks/labels")
    is_given = images.mask and study.has("networks/mask.nii.gz")
    mask = "one given mask" if is_given else "the brain that at least 90% of the scans covered"
    yield f"ICA used {mask}, which held {facts['mask_size']:,} voxels or vertices."
    if images.components:
        yield (
            f"Spatial group ICA of {facts['scans']:,} scans gave {images.components} components. "
            "Each scan was reduced by principal component analysis, and then the cohort "
            f"incrementally {cite('smith2014')}. Infomax {cite('ablin2018')} was run from "
            f"{images.restarts} random starts, and the most central result was kept. Each scan's "
            f"own maps and time courses followed by constrained ICA {cite('du2013')}. "
            f"{len(study.regions)} of the components were analysed."
        )
    if study.has("networks/voxel_tests"):
        yield (
            "The subjects' maps were tested voxel by voxel. Neighbouring voxels with "
            f"p < {images.cluster_p:g} and the same sign formed clusters, whose mass was compared "
            "with the largest in any tested network under random sign flips of the residuals "
            f"{cite('winkler2014')}."
        )


def results_text(study: Study) -> Iterator[str]:
    if not study.has("networks/voxel_tests"):
        return
    group_tests = Findings(study)
    words = group_tests.names.contrast
    for contrast, rows in study.table("networks/voxel_tests").groupby("contrast", sort=False):
        found, sample = rows[rows["clusters"] > 0], f"n = {rows['n'].max()}"
        for each in group_tests.contrasts:
            if each.contrast == contrast and each.is_within:
                sample = group_tests.sample(each)
        start = f"For {words(contrast)} ({sample}), the exploratory voxel-wise tests"
        if not rows["voxels"].any():
            yield f"{start} could not be run, because the scans share no voxel."
        elif found.empty:
            tested = count(len(rows), "network")
            yield f"{start} of {tested} found no cluster that survives family-wise correction."
        else:
            least = probability("p", found["p_familywise"].min())
            yield (
                f"{start} found {count(found['clusters'].sum(), 'cluster')} in the maps of "
                f"{listed(found['network'])} (smallest family-wise {least})."
            )
    for contrast, reason in study.metadata("networks/voxel_tests")["refused"].items():
        yield f"For {words(contrast)}, no voxel-wise test could be run. {reason}"


def findings(study: Study) -> Iterator[str]:
    for sentence in results_text(study):
        yield f"{sentence} {link('networks', 'See the maps.')}"
