"""Networks from the cohort's own images, against planted truth and the libraries."""

import tracemalloc

import nibabel as nib
import numpy as np
import pytest
from nibabel.cifti2 import BrainModelAxis, SeriesAxis
from nilearn.datasets import load_mni152_gm_template, load_mni152_wm_template
from numpy.testing import assert_allclose
from picard import picard

from dynconn.cohort.images.atlases import read_atlas
from dynconn.cohort.images.description import best_matches, grey_matter, peaks
from dynconn.cohort.images.extraction import extract
from dynconn.cohort.images.grids import VoxelGrid
from dynconn.cohort.images.networks import Networks, scan_networks
from dynconn.cohort.images.scan import ImageScan
from dynconn.cohort.images.spectra import low_frequency_share, power_spectra, white_noise_spectrum
from dynconn.cohort.inputs.scan import Source
from dynconn.core.settings.images import CleaningSettings, ImagesSettings
from dynconn.errors import InputError
from dynconn.numerics.ica.group import RunningPrincipal, group_ica, reduce_scan
from dynconn.numerics.ica.infomax import best_pairs, infomax

FOUR = ImagesSettings(components=4, restarts=3)
CLEANING = CleaningSettings()


def matched(truth, found):
    """Each true row's partner among the found rows, and their signed correlation."""
    r = np.corrcoef(truth, found)[: len(truth), len(truth) :]
    partners = best_pairs(r)[0]
    return partners, r[np.arange(len(truth)), partners]


def source(path, **more):
    return Source(str(path), tr=2, is_image=True, **more)


@pytest.mark.parametrize("seed", range(3))
def test_infomax_finds_what_picard_finds(seed):
    rng = np.random.default_rng(seed)
    mixed = rng.normal(size=(6, 6)) @ rng.laplace(size=(6, 2000))
    white = np.linalg.svd(mixed - mixed.mean(axis=1, keepdims=True), False)[2] * np.sqrt(2000)
    theirs = picard(white, ortho=False, extended=False, whiten=False, random_state=0)[2]
    for precision, tolerance in ((np.float64, 1e-7), (np.float32, 1e-4)):
        ours = (
            infomax(white.astype(precision), rng, tolerance, is_sparse=precision is np.float32)
            @ white
        )
        assert np.abs(matched(theirs, ours)[1]).min() > 0.99999


def test_the_running_summary_keeps_the_leading_directions_of_the_whole_stack():
    rng = np.random.default_rng(0)
    shared = rng.normal(size=(5, 400)) * np.linspace(1, 0.3, 5)[:, None]
    blocks = [rng.normal(size=(8, 5)) @ shared + rng.normal(size=(8, 400)) for _ in range(60)]
    running = RunningPrincipal(15)
    for block in blocks:
        running.add(block)
    _, sizes, exact = np.linalg.svd(np.vstack(blocks), False)
    ours = running.summary()[:5]
    assert_allclose(np.linalg.norm(ours, axis=1), sizes[:5], rtol=0.01)
    assert np.abs(np.vecdot(ours, exact[:5]) / sizes[:5]).min() > 0.99


def test_memory_does_not_grow_with_the_number_of_scans():
    def peak(count):
        rng = np.random.default_rng(0)
        maps = rng.laplace(size=(4, 5000))
        rows = (rng.normal(size=(6, 4)) @ maps + rng.normal(size=(6, 5000)) for _ in range(count))
        tracemalloc.start()
        group_ica(((n % 2, each.astype(np.float32)) for n, each in enumerate(rows)), 4, 1, 0)
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return used

    assert peak(24) * 1.1 > peak(240)


def test_noise_has_no_agreement_between_halves_and_one_scan_has_no_halves():
    rng = np.random.default_rng(0)
    maps = rng.laplace(size=(2, 3000))
    scans = [rng.normal(size=(40, 2)) @ maps + rng.normal(size=(40, 3000)) for _ in range(8)]
    reduced = [reduce_scan(each.astype(np.float32), 4) for each in scans]
    found = group_ica([(n % 2, each) for n, each in enumerate(reduced)], 4, 3, 0)
    assert found.half_stability[:2].min() > 0.95 and found.half_stability[2:].max() < 0.1
    alone = group_ica([(0, reduced[0])], 4, 1, 0)
    assert np.abs(matched(maps, alone.maps)[1]).min() > 0.95
    assert np.isnan([alone.half_stability, alone.start_stability]).all()


@pytest.fixture
def cohort(studio):
    """Six scans of four blobs: the maps, each scan's time courses, and the scans' arrays."""
    courses = studio.rng.normal(size=(6, 60, 4))
    return studio.blobs, courses, [studio.bold() + 100 * studio.blobs @ each.T for each in courses]


def test_planted_networks_and_their_time_courses_come_back(studio, cohort):
    maps, courses, arrays = cohort
    sources = [source(studio.save(f"{n}.nii", each)) for n, each in enumerate(arrays)]
    # One scan is stored from right to left, and another covers only part of the brain.
    flipped = nib.load(sources[0].path).as_reoriented([[0, -1], [1, 1], [2, 1]])
    flipped.to_filename(studio.folder / "flipped.nii")
    arrays[1][:, :, :4] = 0
    sources[:2] = source(studio.folder / "flipped.nii"), source(studio.save("cut.nii", arrays[1]))
    networks, found = studio.networks(sources, FOUR)
    assert (networks.mask == (studio.labels > 0).ravel(order="F")).all()
    truth = maps.reshape(-1, 4, order="F").T[:, networks.mask]
    partners, r = matched(truth, networks.maps[:, networks.mask])
    assert min(r.min(), found.start_stability.min()) > 0.95 and found.half_stability.min() > 0.9
    own = extract(sources[0], FOUR, CLEANING, networks=networks)
    assert own.record.fault is None
    assert matched(courses[0].T, own.series.T)[1].min() > 0.95
    assert (peaks(networks).to_numpy()[partners] == 3 * np.array(studio.centres)).all()
    assert np.isnan(grey_matter(networks)[0]).all()
    matches = best_matches(networks, studio.save("reference.nii", maps), None)
    assert matches["match"][partners].tolist() == ["1", "2", "3", "4"]


def test_motion_and_censored_frames_take_up_no_component(studio, cohort):
    maps, _, arrays = cohort
    artefact = studio.rng.laplace(size=(*studio.labels.shape, 2)) * (studio.labels > 0)[..., None]
    sources = []
    for n, bold in enumerate(arrays):
        motion = studio.motion()
        motion[30:, 1] += 1
        bold += 1000 * artefact[..., :1] * motion[:, 0]
        bold[..., 45] += 300 * artefact[..., 1]
        motion[45:, 2] += 1
        confounds = studio.confounds(motion, f"{n}.tsv")
        sources.append(source(studio.save(f"{n}.nii", bold), is_raw=True, confounds=confounds))
    networks, _ = studio.networks(sources, FOUR, CleaningSettings(smoothing=0, censor_fd=0.5))
    truth = maps.reshape(-1, 4, order="F").T[:, networks.mask]
    assert matched(truth, networks.maps[:, networks.mask])[1].min() > 0.95


def test_more_components_than_the_scans_hold_are_refused(studio):
    scan = source(studio.save("short.nii", studio.bold(frames=8)))
    with pytest.raises(InputError, match=r"only 7 independent patterns.*images\.components"):
        studio.networks([scan], ImagesSettings(components=20))


def test_cifti_networks_are_saved_as_a_dscalar_that_serves_as_a_template(studio):
    rng = studio.rng
    models = BrainModelAxis.from_surface(np.arange(0, 32492, 40), 32492, "CortexLeft")
    models += BrainModelAxis.from_mask(np.ones((4, 4, 4)), "ThalamusLeft", np.diag([2, 2, 2, 1]))
    maps = rng.exponential(size=(4, len(models))) ** 2
    sources = []
    for n in range(4):
        values = rng.normal(size=(50, 4)) @ maps + rng.normal(size=(50, len(models)))
        image = nib.Cifti2Image(values.astype(np.float32), (SeriesAxis(0, 2, 50), models))
        image.to_filename(path := studio.folder / f"{n}.dtseries.nii")
        sources.append(source(path))
    networks, _ = studio.networks(sources, FOUR)
    saved = studio.folder / "maps.dscalar.nii"
    saved.write_bytes(networks.geometry.to_file(networks.maps, networks.names))
    assert nib.load(saved).header.get_axis(1) == models
    assert matched(maps, nib.load(saved).get_fdata())[1].min() > 0.95
    again = studio.extract(sources[0].path, {"template": saved}).series
    assert_allclose(again, extract(sources[0], FOUR, CLEANING, networks=networks).series)


def test_fs_lr_vertices_lie_where_the_same_parcels_lie_in_the_volume(data):
    centres = []
    for pattern in ("*.dlabel.nii", "*.nii.gz"):
        atlas = read_atlas(str(next(data.glob(f"atlases/glasser360/{pattern}"))), None)
        labelled = atlas.numbers > 0
        places, numbers = atlas.image.geometry.positions(labelled), atlas.numbers[labelled]
        centres.append([places[:, numbers == n].mean(axis=1) for n in range(1, 361)])
    assert np.quantile(np.linalg.norm(np.subtract(*centres), axis=1), 0.9) < 8


def test_the_cohorts_mask_and_a_scans_maps_are_gifts(studio, data):
    folder = data / "images"
    gift = np.load(data / "expected/gift_rtswa_1TR_M511.npz")
    scan = source(folder / "scans/rtswa_1TR_M511.nii")
    images = ImagesSettings(template=str(folder / "NeuroMark_lowres.nii"))
    networks, _ = studio.networks([source(p) for p in sorted(folder.glob("scans/*"))], images)
    series = extract(scan, images, CLEANING, networks=networks).series
    # GIFT was given a mask that differs in a few voxels, which is enough to move a network or two.
    assert np.quantile(np.diag(np.corrcoef(series.T, gift["time_courses"].T), 53), 0.05) > 0.98

    images = images.model_copy(update={"mask": str(folder / "mask_lowres.nii")})
    networks, _ = studio.networks([scan], images)
    maps = scan_networks(ImageScan(scan, images, CLEANING), networks).maps
    (studio.folder / "own.nii.gz").write_bytes(networks.geometry.to_file(maps, networks.names))
    own = nib.load(studio.folder / "own.nii.gz").get_fdata()[nib.load(images.mask).get_fdata() > 0]
    assert np.diag(np.corrcoef(own.T, gift["sources"]), 53).min() > 0.9999


def test_a_map_of_white_matter_is_told_from_one_of_grey():
    grey, white = (
        load().slicer[::4, ::4, ::4] for load in (load_mni152_gm_template, load_mni152_wm_template)
    )
    tissues = np.array([each.get_fdata().ravel(order="F") for each in (grey, white)])
    mask, grid = tissues.sum(axis=0) > 0.2, VoxelGrid(grey.shape, grey.affine)
    shares, whole = grey_matter(Networks(grid, mask, 1.0 * (tissues > 0.92), ["grey", "white"]))
    assert shares[0] > 0.92 and shares[1] < 0.08
    assert whole == pytest.approx(tissues[0, mask].mean(), abs=1e-3)


@pytest.mark.parametrize("tr", [0.72, 2, 3])
def test_the_share_of_low_frequencies_tells_slow_from_fast_at_any_tr(tr):
    seconds = tr * np.arange(2000)[:, None]
    waves = np.sin(2 * np.pi * seconds * [0.04, 0.14]) + seconds / 50
    noise = np.random.default_rng(0).normal(size=(2000, 20))
    shares = low_frequency_share(power_spectra(np.hstack([waves, noise]), tr))
    expected = 0.09 / (0.5 / tr - 0.01)
    assert_allclose([*shares[:2], shares[2:].mean()], [1, 0, expected], atol=0.02)
    assert low_frequency_share(white_noise_spectrum(tr)) == pytest.approx(expected, abs=0.002)
