"""Studies drawn among people who do not differ, in the ways that real studies go wrong.

A roster here holds every subject three times: the column ``part`` is `whole`, `first` or `second`,
for a scan and its two halves. A scan is named like `subject_part`.
"""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from scipy.special import expit

VISITS = np.array(["pre", "post"])
MAIN_EFFECT_SDS = 0.5


@dataclass(frozen=True)
class MadeUpStudy:
    scans: pd.DataFrame
    statistics: dict = field(default_factory=dict)
    naive_statistics: dict = field(default_factory=lambda: {"covariates": []})
    """How someone who ignores the study's structure would test it, on ``naive_scans``."""

    @property
    def naive_scans(self):
        return self.scans.assign(subject=self.scans.index)

    def values(self, features, names):
        """These scans' features, from an array of all the scans whose ``names`` are given."""
        values = features[names.get_indexer(self.scans.index)].astype(float)
        if "shares" in self.scans:
            values += features[names.get_indexer(self.scans["shares"])]
        if "shift" in self.scans:
            spread = np.ma.masked_invalid(values).std(axis=0, ddof=1).filled(0)
            values += MAIN_EFFECT_SDS * np.outer(self.scans["shift"], spread)
        return values


def _whole(roster):
    return roster[roster["part"] == "whole"]


def _from_a_few_sites(roster, count, rng):
    """The whole scans of so many subjects, in random order."""
    scans = _whole(roster)
    codes, sites = pd.factorize(scans["site"])
    turns = rng.permutation(len(sites))[codes]
    enough = np.flatnonzero(turns <= np.sort(turns)[count - 1])
    return scans.iloc[rng.choice(enough, count, replace=False)]


def _labelled(scans, is_patient):
    return scans.assign(group=np.where(is_patient, "patient", "control"))


def _leaning(scans, lean, rng):
    return _labelled(scans, rng.random(len(scans)) < expit(np.asarray(lean, float)))


def _part_of(roster, subjects, parts):
    return roster.loc[[f"{subject}_{part}" for subject, part in zip(subjects, parts, strict=True)]]


def random(roster, rng):
    return MadeUpStudy(_leaning(_whole(roster), 0, rng))


def unequal(roster, rng):
    return MadeUpStudy(_labelled(_from_a_few_sites(roster, 115, rng), np.arange(115) < 15))


def leans_on_site(roster, rng):
    scans = _whole(roster)
    lean = {site: rng.choice([-1.4, 1.4]) for site in scans["site"].unique()}
    return MadeUpStudy(_leaning(scans, scans["site"].map(lean), rng))


def leans_on_motion(roster, rng):
    scans = _whole(roster)
    return MadeUpStudy(_leaning(scans, 4 * scans["mean_fd"].rank(pct=True).fillna(0.5) - 2, rng))


def differs_in_length(roster, rng):
    subjects = _whole(roster)["subject"]
    is_patient = rng.random(len(subjects)) < 0.5
    is_short = rng.random(len(subjects)) < np.where(is_patient, 0.8, 0.2)
    scans = _part_of(roster, subjects, np.where(is_short, "first", "whole"))
    return MadeUpStudy(_labelled(scans, is_patient))


def _visits(roster, count, rng):
    """The halves of each subject's scan, in random order, as two visits."""
    subjects = _from_a_few_sites(roster, count, rng)["subject"].repeat(2)
    parts = rng.permuted(np.tile(["first", "second"], (count, 1)), axis=1).ravel()
    return _part_of(roster, subjects, parts).assign(visit=np.tile(VISITS, count))


def nine_pairs(roster, rng):
    design = {"variable": "visit"}
    return MadeUpStudy(_visits(roster, 9, rng), design, design | {"covariates": []})


def missing_visits(roster, rng):
    design = {"variable": "visit"}
    return MadeUpStudy(_visits(roster, 40, rng).sample(53, random_state=rng), design, design)


def _with_shared_part(scans, unit, roster, rng):
    """The scans of a unit all get the features of one outsider added: half of their variance."""
    outsiders = _whole(roster).index.difference(scans.index)
    codes = pd.factorize(scans[unit])[0]
    return scans.assign(shares=rng.permutation(outsiders)[codes])


def visit_leans_on_motion(roster, rng):
    """Two people of one site pass for one, and the one who moved more is mostly the later."""
    scans = _from_a_few_sites(roster, 80, rng).sort_values("site", kind="stable")
    scans = scans.assign(subject=scans["subject"].to_numpy()[::2].repeat(2))
    same = scans.groupby("subject")[["site", "tr", "age", "sex"]].transform("first")
    moved_more = np.diff(scans["mean_fd"].to_numpy().reshape(-1, 2)) > 0
    is_post = (moved_more ^ (rng.random((40, 1)) < 0.25)) == [False, True]
    scans = scans.assign(**same, visit=VISITS[is_post.ravel().astype(int)])
    design = {"variable": "visit"}
    shared = _with_shared_part(scans, "subject", roster, rng)
    return MadeUpStudy(shared, design, design | {"covariates": []})


def group_by_visit(roster, rng):
    """Both main effects are there, and the interaction is not."""
    scans = _labelled(_visits(roster, 40, rng), np.arange(80) < 40)
    shift = (scans["group"] == "patient") * 1.0 + (scans["visit"] == "post")
    design = {"variable": "group:visit"}
    return MadeUpStudy(scans.assign(shift=shift), design, design)


def group_by_age(roster, rng):
    """The groups differ at every age alike. The naive test leaves out the main effects."""
    is_patient = np.arange(80) < 40
    scans = _labelled(_from_a_few_sites(roster, 80, rng), is_patient)
    scans = scans.assign(shift=is_patient * 1.0, product=scans["age"] * is_patient)
    return MadeUpStudy(scans, {"variable": "group:age"}, {"variable": "product", "covariates": []})


def sites_alike_in_age(roster, rng):
    """As ``group_by_age``, with the ages dealt out anew."""
    return group_by_age(roster.assign(age=rng.permutation(roster["age"])), rng)


def _families(roster, patients, rng):
    sizes = rng.integers(1, 5, 50)
    scans = _from_a_few_sites(roster, sizes.sum(), rng).sort_values("site", kind="stable")
    is_patient = (rng.permutation(50) < patients).repeat(sizes)
    scans = _labelled(scans, is_patient).assign(family=np.arange(50).repeat(sizes))
    return MadeUpStudy(_with_shared_part(scans, "family", roster, rng), {"cluster": "family"}, {})


def three_groups(roster, rng):
    scans = _from_a_few_sites(roster, 115, rng)
    groups = np.repeat(["control", "a", "b"], [70, 30, 15])
    design = {"pairs": "all"}
    return MadeUpStudy(scans.assign(group=groups), design, design | {"covariates": []})


def three_visits(roster, rng):
    subjects = _from_a_few_sites(roster, 20, rng)["subject"].repeat(3)
    parts = rng.permuted(np.tile(["whole", "first", "second"], (20, 1)), axis=1).ravel()
    scans = _part_of(roster, subjects, parts).assign(visit=np.tile(["a", "b", "c"], 20))
    design = {"variable": "visit", "pairs": "all"}
    return MadeUpStudy(scans.sample(48, random_state=rng), design, design)


def _later(scans):
    return (scans["visit"] == "post") * 1.0


def _standard(values):
    return (values - values.mean()) / values.std()


def _visits_of_groups(roster, rng, key):
    """20 against 20 with two visits. People with a higher ``key`` are more often patients."""
    scans = _visits(roster, 40, rng)
    order = np.argsort(np.argsort(_standard(key(scans).to_numpy()[::2]) + rng.normal(size=40)))
    return _labelled(scans, order.repeat(2) >= 20)


def _at_two_scanners(scans, rng):
    """Each site is split in two at random, and `new` marks one half of each."""
    is_new = pd.Series(rng.random(len(scans)) < 0.5, scans.index)
    is_new = is_new.groupby(scans["subject"]).transform("first")
    return scans.assign(site=scans["site"] + np.where(is_new, " new", ""), new=is_new * 1.0)


def _interaction(scans, variable, shift):
    design = {"variable": variable}
    return MadeUpStudy(scans.assign(shift=shift), design, design | {"covariates": []})


def change_depends_on_age(roster, rng):
    scans = _visits_of_groups(roster, rng, lambda scans: scans["age"])
    return _interaction(scans, "group:visit", 3 * _standard(scans["age"]) * _later(scans))


def change_depends_on_motion(roster, rng):
    scans = _visits_of_groups(roster, rng, lambda scans: scans["mean_fd"].fillna(0.1))
    usual = scans["mean_fd"].fillna(0.1)
    moved = scans.assign(mean_fd=usual + rng.normal(0, 0.005, len(scans)))
    return _interaction(moved, "group:visit", 3 * _standard(usual) * _later(scans))


def one_site_shifts(roster, rng):
    scans = _at_two_scanners(_visits(roster, 40, rng), rng)
    is_patient = rng.random(40) < 0.2 + 0.6 * scans["new"].to_numpy()[::2]
    scans = _labelled(scans, is_patient.repeat(2))
    return _interaction(scans, "group:visit", 4 * scans["new"] * _later(scans))


def slopes_differ_by_site(roster, rng):
    scans = _at_two_scanners(_from_a_few_sites(roster, 100, rng), rng)
    scans = _leaning(scans, 2.8 * scans["new"] - 1.4, rng)
    return _interaction(scans, "group:age", 2 * scans["new"] * _standard(scans["age"]))


def effect_differs_by_site(roster, rng):
    """Sites differ in age, and each has its own group difference, which is the same at all ages."""
    scans = _leaning(_from_a_few_sites(roster, 100, rng), 0, rng)
    sites = pd.factorize(scans["site"])[0]
    shift = rng.normal(0, 2, sites.max() + 1)[sites] * (scans["group"] == "patient")
    return _interaction(scans, "group:age", shift)


def age_is_curved(roster, rng):
    scans = _from_a_few_sites(roster, 100, rng)
    scans = _leaning(scans, 4 * scans["age"].rank(pct=True) - 2, rng)
    return _interaction(scans, "group:age", _standard(scans["age"]) ** 2)


def two_years_without_change(roster, rng):
    """Older people have higher values, but nobody's value changes."""
    scans = _visits(roster, 40, rng)
    scans = scans.assign(age=scans["age"] + 2 * _later(scans), shift=2 * _standard(scans["age"]))
    return MadeUpStudy(scans, {"variable": "visit"}, {"variable": "age", "covariates": []})


def _some_lack(scans, column, shift, rng):
    lacks = rng.permutation(len(scans)) < 0.11 * len(scans)
    return MadeUpStudy(scans.assign(**{column: scans[column].mask(lacks)}, shift=shift))


def some_lack_site(roster, rng):
    scans = _at_two_scanners(_from_a_few_sites(roster, 100, rng), rng)
    return _some_lack(_leaning(scans, 2.8 * scans["new"] - 1.4, rng), "site", scans["new"] * 2, rng)


def some_lack_motion(roster, rng):
    scans = _from_a_few_sites(roster, 100, rng).dropna(subset="mean_fd")
    scans = _leaning(scans, 4 * scans["mean_fd"].rank(pct=True) - 2, rng)
    return _some_lack(scans, "mean_fd", 2 * _standard(scans["mean_fd"]), rng)


def _outlying_scores(roster, count, rng):
    """So many of 40 scores lie 3 to 20 SDs out, and those people's features are noisy."""
    scans, is_outlier = _from_a_few_sites(roster, 40, rng), np.arange(40) < count
    score = np.where(is_outlier, np.exp(rng.uniform(np.log(3), np.log(20))), rng.normal(size=40))
    scans = scans.assign(score=score, shift=is_outlier * rng.normal(0, 8, 40))
    return MadeUpStudy(scans, {"variable": "score"}, {"variable": "score", "covariates": []})


def trend_over_doses(roster, rng):
    scans = _from_a_few_sites(roster, 45, rng).assign(dose=np.repeat([0, 5, 20], [20, 15, 10]))
    design = {"variable": "dose", "levels": {"dose": [0, 5, 20]}}
    return MadeUpStudy(scans, design, design | {"covariates": []})


def trend_over_visits(roster, rng):
    design = {"variable": "visit", "levels": {"visit": ["a", "b", "c"]}}
    return MadeUpStudy(three_visits(roster, rng).scans, design, design)


def _equal_groups(size):
    def draw(roster, rng):
        scans = _from_a_few_sites(roster, 2 * size, rng)
        return MadeUpStudy(_labelled(scans, np.arange(2 * size) < size))

    return draw


def _censoring_varies(scenario):
    """Two scans in three are said to lack frames, most of them only a few."""

    def draw(roster, rng):
        made_up = scenario(roster, rng)
        count = len(made_up.scans)
        share = np.minimum(rng.exponential(0.08, count), 0.4) * (rng.random(count) < 2 / 3)
        windows = (made_up.scans["windows_states"] * (1 - share)).round()
        scans = made_up.scans.assign(missing_share=share, windows_states=windows)
        return replace(made_up, scans=scans)

    return draw


SMALL_STUDIES = {
    "9 pairs": nine_pairs,
    "8 against 8": _equal_groups(8),
    "20 against 20": _equal_groups(20),
}
SMALL_STUDIES |= {
    f"{name}, censoring varies": _censoring_varies(each) for name, each in SMALL_STUDIES.items()
}
SCENARIOS = {
    "random": random,
    "15 against 100": unequal,
    "leans on site": leans_on_site,
    "leans on motion": leans_on_motion,
    "differs in length": differs_in_length,
    "leans on site, which 11% lack": some_lack_site,
    "leans on motion, which 11% lack": some_lack_motion,
    "score with one outlier": lambda roster, rng: _outlying_scores(roster, 1, rng),
    "score with two outliers": lambda roster, rng: _outlying_scores(roster, 2, rng),
    **SMALL_STUDIES,
    "missing visits": missing_visits,
    "visit leans on motion": visit_leans_on_motion,
    "two years without change": two_years_without_change,
    "group × visit": group_by_visit,
    "group × visit, change depends on age": change_depends_on_age,
    "group × visit, change depends on motion": change_depends_on_motion,
    "group × visit, one site shifts": one_site_shifts,
    "group × age": group_by_age,
    "group × age, sites alike in age": sites_alike_in_age,
    "group × age, slopes differ by site": slopes_differ_by_site,
    "group × age, group effects differ by site": effect_differs_by_site,
    "group × age, age is curved": age_is_curved,
    "families": lambda roster, rng: _families(roster, 25, rng),
    "8 families against 42": lambda roster, rng: _families(roster, 8, rng),
    "three groups": three_groups,
    "three visits": three_visits,
    "trend over doses": trend_over_doses,
    "trend over visits": trend_over_visits,
}


def with_halves(sheet, load):
    """Each scan of a sheet and its halves: their rows, and their series by name."""
    rows, series = [], {}
    for scan in sheet.to_dict("records"):
        whole = load(scan.pop("path"))
        middle = len(whole) // 2
        parts = {"whole": whole, "first": whole[:middle], "second": whole[middle : 2 * middle]}
        for part, values in parts.items():
            name = f"{scan['scan']}_{part}"
            rows.append(scan | {"scan": name, "subject": scan["scan"], "part": part})
            series[name] = values
    return pd.DataFrame(rows), series


def allowed_rate(draws, level=0.05):
    """The nominal rate, plus the one-sided 99% sampling error of so many draws."""
    return level + 2.33 * np.sqrt(level * (1 - level) / draws)
