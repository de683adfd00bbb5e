import pytest

from dynconn.cohort.inputs.cells import read_cells
from dynconn.cohort.inputs.labels import Label, read_labels
from dynconn.errors import InputError

REAL = {
    "atlases/glasser360/atlas-Glasser_dseg.tsv": (360, Label(4, "Right_V2", "visual")),
    "atlases/cc200/CC200_ROI_labels.csv": (
        200,
        Label(4, "Temporal_Sup_L 4", None, (-36.6, -13.9, -2.3)),
    ),
    "atlases/harvard_oxford/ho_labels.csv": (110, Label(13, "Left Pallidum")),
    "halfpipe/atlas/atlas-Schaefer2018Combined_dseg.tsv": (
        434,
        Label(4, "Schaefer2018_17Networks_LH_VisCent_ExStr_4"),
    ),
    "images/neuromark_labels.tsv": (53, Label(4, "Caudate (99)", "SC")),
    "images/Neuromark_fMRI_1.0.txt": (53, Label(4, "SC 4", "SC")),
}


@pytest.mark.parametrize("name", REAL)
def test_published_tables(name, data):
    labels = read_labels(data / name)
    assert (len({label.name for label in labels}), labels[3]) == REAL[name]


def test_gifts_domains_agree_with_the_table_of_networks(data):
    lists, table = (read_labels(data / name) for name in REAL if name.startswith("images"))
    assert [(x.index, x.domain) for x in lists] == [(x.index, x.domain) for x in table]


@pytest.mark.parametrize(
    "text",
    [
        "index\tname\n1\tLeft V1\n2\tArea 4\n",
        "Region\n\nName;Index\nArea 4;2,0\nLeft V1;1,0\n",
        "label,region\n0,Background\n1,Left V1\n2,Area 4\n",
        "index,area\n1,Left V1\n2,Area 4\n",
        "nr,area\n1,Left V1\n2,Area 4\n",
        "name\nLeft V1\nArea 4\n",
        "name\nBackground\nLeft V1\nArea 4\n",
        ",name\n0,Left V1\n1,Area 4\n",
        "1 Left V1\n2 Area 4\n",
        "# colours\n0 Unknown 0 0 0 0\n1  Left V1  9 9 9 0\n2  Area 4  7 7 7 0\n",
        "Left V1,1\nArea 4,2\n",
        "Left V1\nArea 4\n",
        "???\r\nLeft V1\r\nArea 4",
        "Background+FreeSurfer_Defined_Medial_Wall\nLeft V1\nArea 4\n",
        "Left V1\n1 255 0 0 255\nArea 4\n2 0 0 255 255\n",
        '0 0 0 0 0 0 0 "Clear Label"\n1 9 9 9 1 1 1 "Left V1"\n2 7 7 7 1 1 1 "Area 4"\n',
        "V\tLeft V1\t1\nM\tArea 4\t2\n",
        "Hemisphere,Parcel Name,Parcel ID\nL,Left V1,1\nL,Area 4,2\n",
        "ROI Label,ROI Name\n1,Left V1\n2,Area 4\n",
        "#,Structure,Lobe\n1,Left V1,O\n2,Area 4,F\n",
        b"index,name,note\n1,Left V1,\xe9\n2,Area 4,\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text, write):
    assert read_labels(write("labels.txt", text)) == [Label(1, "Left V1"), Label(2, "Area 4")]


def test_names_are_made_unique(write):
    labels = read_labels(write("a.csv", "index,name,domain\n1,V,VI\n2,V,n/a\n3,V 1,\n4,,SC\n"))
    assert [(label.name, label.domain) for label in labels] == [
        ("V 1 1", "VI"), ("V 2", None), ("V 1 3", None), ("4", "SC"),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "holds no labels"),
        ("index,name,x,y,z\n1,a,(4),5,6\n", "row 2: the position"),
        ("a,b,c\n1,V1,left\n2,V2,left\n", "no heading tells"),
        (b"index,name\n1,V1\n2,Pr\xe9cuneus\n", "row 3 is not UTF-8"),
        ("index,name\n", "holds no labels"),
        ("index,name\n1,a\n1,b\n", "index 1 twice"),
        ("index,name\n1,a\n2.5,b\n", "row 3"),
    ],
)
def test_a_faulty_table_is_refused(text, cause, write):
    with pytest.raises(InputError, match=cause):
        read_labels(write("labels.csv", text))


def test_cells_may_be_padded_with_spaces(write):
    assert read_cells(write("rp.txt", "  1e-3  -2\n\n -4e-3   5\n")) == [
        ["1e-3", "-2"],
        ["-4e-3", "5"],
    ]


@pytest.mark.parametrize(
    "names",
    [
        ["Frontal Pole", "Cingulate Gyrus, anterior", "Cingulate Gyrus, posterior", "Precuneus"],
        ["Insula", "Cingulate Gyrus, anterior", "Cingulate Gyrus, posterior", "Pole, left"],
        ["V1", "Area", "3b", "FEF", "4", "1"],
        ["Network 1", "Network 2", "Network 3", "Network 4"],
    ],
)
def test_a_list_of_names_is_taken_line_by_line(names, write):
    labels = read_labels(write("labels.txt", "\n".join(names)))
    assert [(label.index, label.name) for label in labels] == list(enumerate(names, 1))


@pytest.mark.parametrize("axes", ["x,y,z", "MNI_X,MNI_Y,MNI_Z", "R,A,S", "x (mm),y (mm),z (mm)"])
def test_coordinates_are_read(axes, write):
    labels = read_labels(write("labels.csv", f"index,name,{axes}\n1,a,-4,5.5,6\n2,b,n/a,0,0\n"))
    assert [label.position for label in labels] == [(-4, 5.5, 6), None]


@pytest.mark.parametrize("ending", ["", "\t", "\t\t"])
def test_the_only_other_column_holds_the_names_despite_spare_delimiters(write, ending):
    text = "".join(f"{line}{ending}\n" for line in ("region\tparts", "1\tPons", "2\tInsula"))
    assert [label.name for label in read_labels(write("a.tsv", text))] == ["Pons", "Insula"]


@pytest.mark.parametrize("error", ["#REF!", "#N/A", "###"])
def test_a_failed_formula_as_an_index_is_no_comment(write, error):
    path = write("a.tsv", f"index\tname\n1\tPons\n{error}\tInsula\n3\tCuneus\n")
    with pytest.raises(InputError, match="row 3: the index"):
        read_labels(path)
