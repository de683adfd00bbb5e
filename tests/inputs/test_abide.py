import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pandas as pd
import pytest
import yaml
from nilearn.datasets import fetch_abide_pcp

from dynconn.cohort.inputs.fetch import ensure_fetched
from dynconn.cohort.inputs.finding import find_scans
from dynconn.cohort.inputs.series import read_series
from dynconn.core.settings.model import Settings
from dynconn.errors import InputError

PHENOTYPES = "Phenotypic_V1_0b_preprocessed1.csv"
ROWS = """\
,SUB_ID,SITE_ID,FILE_ID,DX_GROUP,AGE_AT_SCAN,SEX,FIQ,func_mean_fd,qc_rater_1,qc_anat_rater_2,\
qc_func_rater_2,qc_anat_rater_3,qc_func_rater_3
0,1,PITT,no_filename,1,10,1,100,0.1,OK,OK,OK,OK,OK
1,2,PITT,Pitt_0000002,1,11.5,2,-9999,0.2,OK,maybe,OK,OK,OK
2,3,CMU,CMU_a_0000003,2,12,1,110,0.3,OK,OK,OK,OK,OK
3,4,CMU,CMU_b_0000004,2,13,1,120,0.4,fail,OK,OK,OK,OK
"""
SERIES = "#1\t#2\n0.5\t1.5\n2.5\t0.25\n1.5\t3.5\n"
REMOTE = "/Outputs/cpac/filt_global/rois_cc200/{}_rois_cc200.1D"


@pytest.fixture
def mirror(monkeypatch):
    """A loopback server with ABIDE's layout, which notes what it is asked for."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests.append(self.path)
            if self.path not in server.files:
                return self.send_error(404)
            self.send_response(200)
            self.end_headers()
            return self.wfile.write(server.files[self.path].encode())

        def log_message(self, *_):
            pass

    server = HTTPServer(("127.0.0.1", 0), Handler)
    scans = ("Pitt_0000002", "CMU_a_0000003", "CMU_b_0000004")
    server.files = {f"/{PHENOTYPES}": ROWS} | {REMOTE.format(scan): SERIES for scan in scans}
    server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def test_a_fetch_gets_the_selection_once(mirror, tmp_path):
    choices = {"scans": str(tmp_path), "fetch": "abide", "statistics": {"covariates": ["FIQ"]}}
    settings = Settings(select={"quality": "pass"}, **choices)
    ensure_fetched(settings, mirror.url)
    scans = find_scans(settings)
    assert [(s.name, s.group, s.source.tr, s.site, s.age, s.sex, s.extra) for s in scans] == [
        ("CMU_a_0000003", "control", 2, "CMU", 12, "M", {"FIQ": 110}),
        ("Pitt_0000002", "ASD", 1.5, "PITT", 11.5, "F", {"FIQ": None}),
    ]
    assert read_series(scans[0].source).names == ["1", "2"]
    assert len(mirror.requests) == 3
    ensure_fetched(settings, mirror.url)
    ensure_fetched(Settings(**choices), mirror.url)
    assert mirror.requests[3:] == [REMOTE.format("CMU_b_0000004")]


def test_a_failed_fetch_goes_on_where_it_stopped(mirror, tmp_path):
    settings, absent = Settings(scans=str(tmp_path), fetch="abide"), REMOTE.format("CMU_a_0000003")
    del mirror.files[absent]
    with pytest.raises(InputError, match="could not be downloaded"):
        ensure_fetched(settings, mirror.url)
    mirror.files[absent] = SERIES
    ensure_fetched(settings, mirror.url)
    assert len(find_scans(settings)) == 3
    assert mirror.requests.count(REMOTE.format("Pitt_0000002")) == 1


def test_a_fetch_finds_its_own_variant_among_others(mirror, tmp_path, write):
    write("ABIDE_pcp/cpac/filt_global/Pitt_0000002_rois_ho.1D")
    settings = Settings(scans=str(tmp_path), fetch="abide")
    ensure_fetched(settings, mirror.url)
    assert [scan.source.path[-8:] for scan in find_scans(settings)] == ["cc200.1D"] * 3


def test_an_unknown_variant_is_refused_before_any_request(mirror, tmp_path):
    settings = Settings(scans=str(tmp_path), fetch="abide", select={"derivative": "cc200"})
    with pytest.raises(InputError, match="rois_cc200"):
        ensure_fetched(settings, mirror.url)
    assert not mirror.requests


def test_a_download_of_images_and_tables(write, find, problems_of, tmp_path):
    write(f"ABIDE_pcp/{PHENOTYPES}", ROWS)
    for ending in ("rois_ho.1D", "func_preproc.nii.gz", "func_mask.nii.gz"):
        write(f"ABIDE_pcp/cpac/nofilt_noglobal/CMU_b_0000004_{ending}")
    assert "derivative: func_preproc, rois_ho" in problems_of(tmp_path)[0]
    for folder in (tmp_path, tmp_path / "ABIDE_pcp/cpac/nofilt_noglobal"):
        (scan,) = find(folder, select={"derivative": "func_preproc"}, images={"atlas": "a.nii"})
        assert (scan.source.is_image, scan.source.is_raw, scan.source.tr) == (True, False, 1.5)


def test_the_published_phenotypes_agree_with_the_cohorts_sheet(data, write, find, tmp_path):
    listed = {scan.name: scan for scan in find(data / "abide53/scans.tsv")}
    write(PHENOTYPES, (data / "abide" / PHENOTYPES).read_bytes())
    for name in listed:
        write(f"cpac/filt_global/{name}_rois_cc200.1D")
    scans = find(tmp_path)
    assert len(scans) == len(listed) == 989
    for scan, row in ((scan, listed[scan.name]) for scan in scans):
        assert (scan.group, scan.site, scan.sex) == (row.group, row.site, row.sex)
        assert scan.source.tr == row.source.tr
        assert (scan.age, scan.mean_fd) == pytest.approx((row.age, row.mean_fd), abs=0.01)


def test_the_preset_selects_the_scans_that_nilearn_calls_quality_checked(
    data, write, mirror, tmp_path
):
    preset = yaml.safe_load((Path(__file__).parents[2] / "config/presets/abide.yaml").read_text())
    phenotypes = write(f"ABIDE_pcp/{PHENOTYPES}", (data / "abide" / PHENOTYPES).read_bytes())
    for name in set(pd.read_csv(phenotypes).FILE_ID):
        write(f"ABIDE_pcp/cpac/filt_global/{name}_rois_cc200.1D")
    settings = Settings(**{**preset, "scans": str(tmp_path)})
    ensure_fetched(settings, mirror.url)
    checked = fetch_abide_pcp(tmp_path, derivatives=[], url=mirror.url, verbose=0).phenotypic
    assert {scan.name for scan in find_scans(settings)} == set(checked.FILE_ID)
    assert len(checked) == 871 and not mirror.requests
