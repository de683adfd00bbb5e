"""Scans as a sheet or folder lists them, before their cells are turned into values."""

from dataclasses import dataclass, field
from typing import Self

from dynconn.cohort.inputs.scan import Source
from dynconn.cohort.inputs.tables import Entry, Table, exact_key, keys_of
from dynconn.cohort.inputs.values import category_key, heading_key, is_missing, unpadded
from dynconn.core.settings.model import Settings

#: Columns that name a file, a scan or a person. `missing_values` does not apply to them.
IDENTIFYING = (
    "path", "scan", "subject", "confounds", "mask", "events", "regressors", "slice", "frames",
)  # fmt: skip
KNOWN_COLUMNS = (
    *IDENTIFYING, "session", "group", "tr", "site", "age", "sex", "mean_fd", "stimulus",
)  # fmt: skip
#: The key of the codes that apply to every column, which is also that of the heading `*`.
ANY_COLUMN = ""
#: Other usual headings of a column, as keys. They are tried where a table lacks the standard one.
SYNONYMS = {
    "subject": ("subject", "participantid", "subjectid", "participant", "subid", "subjid", "subj"),
    "session": ("sessionid", "ses"),
    "sex": ("gender",),
}


@dataclass(eq=False)
class Record:
    #: The sheet's row or the scan's file, for messages.
    where: str
    name: str
    subject: str
    source: Source
    #: BIDS entities and the like, which ``select`` chooses by.
    entities: dict[str, str] = field(default_factory=dict)
    #: The scan's own row, then its participant's: the first value that is not missing counts.
    entries: list[Entry] = field(default_factory=list)
    #: Values from the pipeline's files, by column. A value in any table takes precedence.
    facts: dict[str, str] = field(default_factory=dict)
    #: The visit, in lower case and without leading zeros.
    session: str | None = None
    #: The paths of its tables of events, of regressors and of framewise displacement.
    events: str | None = None
    regressors: str | None = None
    displacement: str | None = None
    #: Seconds from the start of a volume to the time that slice timing correction gave it.
    start_time: float = 0
    #: The events table lies beside the file, and so counts from the file's first frame.
    has_file_events: bool = False


@dataclass
class Columns:
    """The tables read so far, in which it finds a column by our name for it or by the user's."""

    renamed: dict[str, str]
    #: The codes of ``missing_values``, by the key of their column.
    missing: dict[str, frozenset[str | float]] = field(default_factory=dict)
    #: The keys of the columns that the settings name. These are never taken as synonyms.
    named: frozenset[str] = frozenset()
    #: By path.
    tables: dict[str, Table] = field(default_factory=dict)
    #: The keys of the columns that were read, so that the others can be listed as unused.
    used: set[str] = field(default_factory=set)
    #: What is wrong with the tables and the files that they name. All is reported at once.
    problems: list[str] = field(default_factory=list)
    #: The keys under which each column is looked for, in order.
    _tried: dict[tuple[str, str | None], tuple[str, ...]] = field(default_factory=dict)

    @classmethod
    def of(cls, settings: Settings) -> Self:
        codes = settings.missing_values
        by_column = codes if isinstance(codes, dict) else {ANY_COLUMN: codes} if codes else {}
        missing = {
            heading_key(column): frozenset(category_key(code.strip()) for code in own)
            for column, own in by_column.items()
        }
        return cls(settings.columns, missing, frozenset(map(heading_key, settings.named_columns)))

    def codes(self, column: str) -> frozenset[str | float]:
        """The ``category_key`` of each code that means missing in this column."""
        keys = (ANY_COLUMN, heading_key(column), self.key(column))
        return frozenset().union(*(self.missing.get(key, ()) for key in keys))

    def has_own_codes(self, column: str) -> bool:
        return heading_key(column) in self.missing or self.key(column) in self.missing

    def heading(self, column: str) -> str:
        return self.renamed.get(column, column)

    def key(self, column: str) -> str:
        return heading_key(self.heading(column))

    def key_in(self, entry: Entry, column: str, session: str | None = None) -> str | None:
        """The key under which this row has the column, if it has."""
        for key in self._keys(column, session):
            if key in entry.cells:
                return key
        return None

    def _keys(self, column: str, session: str | None) -> tuple[str, ...]:
        if (column, session) not in self._tried:
            synonyms = SYNONYMS.get(column, ())
            if column != "subject":
                is_free = column not in self.renamed
                synonyms = tuple(key for key in synonyms if is_free and key not in self.named)
            own = (exact_key(self.heading(column)), self.key(column), *synonyms)
            of_session = self._session_keys(column, session) if session else ()
            self._tried[column, session] = own + of_session
        return self._tried[column, session]

    def _session_keys(self, column: str, session: str) -> tuple[str, ...]:
        """The keys of a session's own column, such as ``mood_ses-pre`` or ``mood_pre``."""
        key, label = self.key(column), heading_key(session)
        labels = (label, unpadded(label), unpadded(label).zfill(2))
        keys = [f"{key}{word}{each}" for word in ("ses", "session", "visit") for each in labels]
        # Without such a word, group_1 or site_2 may as well be a dummy variable.
        if key in self.named and column not in ("group", "site"):
            keys += [joined for each in labels for joined in (key + each, each + key)]
        return tuple(keys)

    def cell(self, entry: Entry, column: str, session: str | None = None) -> str | None:
        """A row's cell, with n/a for a missing code; None if the row has no such column."""
        if (key := self.key_in(entry, column, session)) is None:
            return None
        self.used.add(key)
        cell = entry.cells[key]
        may_be_code = self.missing and column not in IDENTIFYING
        return "n/a" if may_be_code and category_key(cell) in self.codes(column) else cell

    def lookup(self, record: Record, column: str) -> tuple[str | None, str]:
        """A scan's cell and where it stands; None where no table has that column."""
        found: tuple[str | None, str] = (None, record.where)
        for entry in record.entries:
            cell = self.cell(entry, column, record.session)
            if cell is not None and not is_missing(cell):
                return cell, entry.where
            if cell is not None and not found[0]:
                found = (cell, entry.where)
        if column in record.facts and column not in self.renamed:
            return record.facts[column], record.where
        return found

    def add(self, table: Table) -> Table:
        self.tables[table.path] = table
        self.used.add(table.key)
        self.problems += table.problems
        return table

    @property
    def headings(self) -> list[str]:
        names = (name for table in self.tables.values() for name in table.headings)
        return list(dict.fromkeys(names))

    @property
    def unused(self) -> tuple[str, ...]:
        """The headings of the columns that nothing has read."""
        return tuple(name for name in self.headings if self.used.isdisjoint(keys_of(name)))
