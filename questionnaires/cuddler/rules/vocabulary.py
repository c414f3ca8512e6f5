"""Cuddler's names for answer types and operators, and the words that editors see for them."""

ANSWER_TYPES = {
    "short-text": "Short text",
    "long-text": "Long text",
    "select-one": "Select one",
    "select-many": "Select many",
    "number": "Number",
    "percentage": "Percentage",
    "date": "Date",
}
TEXTS = ("short-text", "long-text")
SELECTS = ("select-one", "select-many")
NUMERIC = ("number", "percentage")
ORDERED = (*NUMERIC, "date")

# Each completes "If the answer …".
OPERATORS = {
    "equals": "is",
    "not-equals": "is not",
    "includes-any": "includes any of",
    "includes-all": "includes all of",
    "greater-than": "is more than",
    "greater-than-or-equal": "is at least",
    "less-than": "is less than",
    "less-than-or-equal": "is at most",
    "is-empty": "is empty",
    "is-not-empty": "is not empty",
    "always": "is anything",
}
DATE_COMPARISONS = {
    "greater-than": "is after",
    "greater-than-or-equal": "is on or after",
    "less-than": "is before",
    "less-than-or-equal": "is on or before",
}
COMPARISONS = tuple(DATE_COMPARISONS)
INCLUSIONS = ("includes-any", "includes-all")
VALUELESS = ("always", "is-empty", "is-not-empty")

ROLES = {"system": "System", "assistant": "Assistant", "user": "User"}


def operator_words(operator: str, answer_type: str) -> str:
    words = OPERATORS | DATE_COMPARISONS if answer_type == "date" else OPERATORS
    return words.get(operator, operator)


def operator_fits(operator: str, answer_type: str) -> bool:
    if operator in INCLUSIONS:
        return answer_type in SELECTS
    if operator in COMPARISONS:
        return answer_type in ORDERED
    return operator in OPERATORS


def operators_for(answer_type: str) -> dict[str, str]:
    return {name: operator_words(name, answer_type) for name in OPERATORS if operator_fits(name, answer_type)}
