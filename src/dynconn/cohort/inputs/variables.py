"""Groups, covariates and TRs: from text cells to checked values, a column at a time."""

import re
from dataclasses import dataclass
from typing import Self

from dynconn.cohort.inputs.codes import DIFFERENCE, SMALL_CODE, large_codes, small_codes
from dynconn.cohort.inputs.records import ANY_COLUMN, Columns, Record
from dynconn.cohort.inputs.scan import Source
from dynconn.cohort.inputs.tables import Table
from dynconn.cohort.inputs.values import (
    ERROR_VALUE,
    category_key,
    doubtful_comma,
    doubtful_point,
    in_usual_spelling,
    is_missing,
    looks_numeric,
    to_number,
)
from dynconn.errors import listing

MIN_TR, MAX_TR = 0.05, 10
SEXES = {"m": "M", "male": "M", "man": "M", "f": "F", "female": "F", "woman": "F"}
#: BIDS hides high ages behind this.
CAPPED_AGE = re.compile(r"(89|90)\+")
LINE_OR_TAB = re.compile(r"[\t\n\v\f]")


@dataclass
class Variables:
    """Each method gives a value for each record, and reports what is wrong."""

    records: list[Record]
    columns: Columns
    #: Whether the rows are about people. Only then may a small number be a code for no answer.
    are_answers: bool = True

    @classmethod
    def of_table(cls, table: Table, columns: Columns) -> Self:
        """For a table whose rows are something other than scans."""
        rows = [Record(row.where, "", "", Source(""), entries=[row]) for row in table.entries]
        columns.add(table)
        return cls(rows, columns, are_answers=False)

    def _cells(self, column: str) -> list[tuple[str | None, str]]:
        """Each scan's cell, None if it is missing, and where it stands."""
        found = (self.columns.lookup(record, column) for record in self.records)
        return [(None if not cell or is_missing(cell) else cell, where) for cell, where in found]

    def has(self, column: str) -> bool:
        return any(self.columns.lookup(record, column)[0] is not None for record in self.records)

    def numbers(self, column: str, *, signed: bool = False) -> list[float | None]:
        cells, heading = self._cells(column), self.columns.heading(column)
        if column == "age":
            cells = [(cell and CAPPED_AGE.sub(r"\1", cell), where) for cell, where in cells]
        numbers = [None if cell is None else to_number(cell) for cell, _ in cells]
        codes = self._undeclared_codes(column, cells)
        for (cell, where), number in zip(cells, numbers, strict=True):
            is_wrong = number is None or (number < 0 and not signed)
            if cell is not None and cell not in codes and is_wrong:
                kind = "a number" if signed else "a number of 0 or more"
                self.columns.problems.append(
                    f"{where}: {heading} is {cell[:60]!r}. Write {heading} as {kind}, without a "
                    "unit, or as n/a."
                )
        return numbers

    def _undeclared_codes(
        self, column: str, cells: list[tuple[str | None, str]], *, is_category: bool = False
    ) -> set[str]:
        """Reports and returns the cells that look like codes for a missing value."""
        if self.columns.has_own_codes(column):
            return set()
        present = [cell for cell, _ in cells if cell]
        codes = large = large_codes(present)
        if self.are_answers and column != "tr" and not DIFFERENCE.search(self.columns.key(column)):
            codes = large | small_codes([cell for cell in present if cell not in codes])
        if is_category:
            # A positive number may name a level. A negative one among words is a code.
            has_words = any(to_number(cell) is None for cell in present) and self.are_answers
            numbers = {cell for cell in present if has_words and SMALL_CODE.fullmatch(cell)}
            codes = {cell for cell in codes | numbers if cell[0] in "-−"}
        if codes:
            heading, listed = self.columns.heading(column), ", ".join(sorted(codes))
            cell, where = next((cell, where) for cell, where in cells if cell in codes)
            # A small number may be a true value in another column.
            is_general = codes <= large and self.columns.missing.keys() <= {ANY_COLUMN}
            setting = f"[{listed}]" if is_general else f"{{{heading}: [{listed}]}}"
            self.columns.problems.append(
                f"{where}: {heading} is {cell}, which looks like a code for a missing value. Set "
                f"`missing_values: {setting}` or, if all its values are true, "
                f"`missing_values: {{{heading}: []}}`."
            )
        return codes

    def categories(self, column: str) -> list[str | None]:
        """Each value in its most frequent spelling."""
        cells, heading = self._cells(column), self.columns.heading(column)
        self._undeclared_codes(column, cells, is_category=True)
        plain = {category_key(cell) for cell, _ in cells if cell and not LINE_OR_TAB.search(cell)}
        for cell, where in cells:
            if cell and ERROR_VALUE.fullmatch(cell):
                self.columns.problems.append(
                    f"{where}: {heading} is {cell[:60]}, a spreadsheet's error. Mend the formula, "
                    "or write n/a."
                )
            elif cell and category_key(cell) not in plain:
                self.columns.problems.append(
                    f"{where}: {heading} is {cell[:60]!r}, with a tab or a line break in it. "
                    "Remove that."
                )
        return in_usual_spelling([cell for cell, _ in cells])

    def sessions(self) -> list[str | None]:
        cells = zip(self._cells("session"), self.records, strict=True)
        found = (cell or record.entities.get("ses") for (cell, _), record in cells)
        return in_usual_spelling([cell and cell.removeprefix("ses-") for cell in found])

    def sexes(self, column: str) -> list[str | None]:
        return [sex and SEXES.get(sex.lower(), sex) for sex in self.categories(column)]

    def groups(self, control: str, *, needs_control: bool) -> list[str | None]:
        """Groups, the reference spelled as in the settings."""
        reference = category_key(control.strip())
        groups = [
            control if group and category_key(group) == reference else group
            for group in self.categories("group")
        ]
        names = sorted(set(filter(None, groups)))
        if needs_control and len(names) > 1 and control not in names:
            where = next(where for cell, where in self._cells("group") if cell)
            self.columns.problems.append(
                f"No scan is in the control group {control!r}; the groups, from {where} on, are "
                f"{listing(names)}. Set `control` to the reference group."
            )
        for record in self.records if names else []:
            cell, where = self.columns.lookup(record, "group")
            if cell == "":
                self.columns.problems.append(
                    f"{where} has no group. Fill it in, or write n/a to leave the scan out of "
                    "the group tests."
                )
        return groups

    def set_repetition_times(self, default: float | None) -> None:
        """The table's TR, else the sidecar's, else the setting; never a guess."""
        listed = zip(self.records, self.numbers("tr", signed=True), self._cells("tr"), strict=True)
        for record, number, (cell, where) in listed:
            tr = next((tr for tr in (number, record.source.tr, default) if tr is not None), None)
            if tr is None and cell is None and not record.source.fault:
                self.columns.problems.append(
                    f"{record.where} has no TR. Give it in seconds, in a column `tr` or in the "
                    "setting `tr`."
                )
            elif tr is not None and not MIN_TR <= tr <= MAX_TR:
                in_ms = MIN_TR <= tr / 1000 <= MAX_TR
                hint = f": if that is milliseconds, write {tr / 1000:g}" if in_ms else ""
                self.columns.problems.append(
                    f"{where}: a TR of {tr:g} is not between {MIN_TR} and {MAX_TR}. "
                    f"Give it in seconds{hint}."
                )
            record.source.tr = tr

    def is_numeric(self, column: str) -> bool:
        """Whether at least half of the cells are numbers. A stray word is then reported."""
        present = [cell for cell, _ in self._cells(column) if cell is not None]
        return 2 * sum(map(looks_numeric, present)) >= len(present)

    def amounts(self, column: str, *, signed: bool = False) -> list[float | None]:
        """Numbers that can be in the thousands, where a comma or a point can mean two things."""
        present = [(cell, where) for cell, where in self._cells(column) if cell is not None]
        cells, places = [cell for cell, _ in present], dict(reversed(present))
        doubtful = doubtful_comma(cells)
        if not doubtful and self._has_decimal_commas(column):
            doubtful = doubtful_point(cells)
        if doubtful:
            whole, fraction = doubtful[:-4], doubtful[-3:]
            self.columns.problems.append(
                f"{places[doubtful]}: {column} {doubtful} may have decimals or thousands. Write "
                f"{whole}{fraction} for thousands, or add a zero, {doubtful}0, for decimals."
            )
        return self.numbers(column, signed=signed)

    def _has_decimal_commas(self, column: str) -> bool:
        keys = [self.columns.key(name) for name in (column, "age", "mean_fd", "tr")]
        entries = (entry for record in self.records for entry in record.entries)
        return any("," in entry.cells.get(key, "") for entry in entries for key in keys)
