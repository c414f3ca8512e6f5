"""The rules of sheets. A finding's place is a row's number, then a column's name if it has one."""

from closer_cms.core.findings import Finding, RuleBook

RULES = RuleBook("Sheets")

COLUMN = RULES.error("sheet.column", "A column is unknown, is given twice, or has cells but no name.")
CELL = RULES.error(
    "sheet.cell", "A cell does not fit its column, or the spreadsheet has turned it into a date or an error."
)
ID = RULES.error("sheet.id", "Two rows share an id, or an id names no question that the row can apply to.")
STALE = RULES.error(
    "sheet.stale", "A question has changed since its row was exported. For an unedited row it is a warning."
)
OTHER_TAB = RULES.warning("sheet.other-tab", "A workbook has further tabs with a header. They are not read.")


def place_of(finding: Finding) -> str:
    """Such as "Row 7, option_2". Empty for a finding about the whole sheet."""
    return f"Row {', '.join(map(str, finding.place))}" if finding.place else ""


def in_sheet_order(findings: list[Finding]) -> list[Finding]:
    """Errors first, then by row."""
    return sorted(findings, key=lambda finding: (not finding.is_error, finding.place[:1]))
