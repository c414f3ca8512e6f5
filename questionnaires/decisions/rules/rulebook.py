"""Every rule of a decision set: for its questions, for its tables and for a service's response."""

from closer_cms.core.findings import RuleBook

RULES = RuleBook("Decision sets")

EMPTY = RULES.error("decision.empty", "The set has no questions.")
SET_ID = RULES.error("decision.set-id", "A set's id cannot be the start of a file name on every system.")
ID = RULES.error(
    "decision.id",
    "An id holds something other than letters, digits, underscores and spaces, or starts with a digit "
    "or a space, or is used twice.",
)
TYPE = RULES.error("decision.type", "The type is not `noul`, `choice`, `score`, `number` or `date`.")
INSTRUCTIONS = RULES.error(
    "decision.instructions", "The instructions are missing, empty, or neither text, an object nor a list."
)
CRITERIA = RULES.error(
    "decision.criteria", "The criteria do not suit the type, or are given under two names."
)
RANGE = RULES.error("decision.range", "A range is no interval or comparison, or no number lies in it.")
UNKNOWN_KEY = RULES.warning(
    "decision.unknown-key",
    "A question has a key that the format does not describe. It is kept, but a service may refuse it.",
)

RULES_FILE = RULES.error(
    "decision.rules-file",
    "A rules file has another format version or a misshapen part, or lies apart from its questions.",
)
NAME = RULES.error(
    "decision.name",
    "An input, a helper and a question share a name, or the rules use a name that DMN would misread.",
)
NO_TABLE = RULES.error("decision.no-table", "The set has rules, but a question or a helper has no table.")
TABLE = RULES.error(
    "decision.table", "A table is misshapen, has too many rows, or belongs to no question or helper."
)
OTHERWISE = RULES.error("decision.otherwise", "A table does not say what holds when no row matches.")
CONDITION = RULES.error(
    "decision.condition", "A condition tests something that the set lacks, or does not suit its type."
)
OUTCOME = RULES.error(
    "decision.outcome", "An outcome has the wrong type, or can lie outside the options, levels or range."
)
CYCLE = RULES.error("decision.cycle", "Decisions depend on each other in a circle.")
DEAD_ROW = RULES.warning(
    "decision.dead-row", "A row can never fire: nothing meets it, or the rows above take all that does."
)
CATCH_ALL = RULES.warning(
    "decision.catch-all", "One row takes every case by itself, so the “otherwise” row can never fire."
)
SLIVER = RULES.warning(
    "decision.sliver",
    "Two ranges nearly meet, as `[0..600]` and `[601..700]` do, and what lies between falls to “otherwise”.",
)
KEYWORD = RULES.warning(
    "decision.keyword",
    "A name that tables read begins with a keyword of FEEL, such as `if`, which a strict DMN engine refuses.",
)
UNUSED = RULES.warning("decision.unused", "No table uses this input or helper.")

INPUT = RULES.error(
    "decision.input", "An input given for a run is missing, unknown, or no value of its declared type."
)
RESPONSE = RULES.error(
    "decision.response",
    "A pasted response lacks an answer, has one too many, or has one that does not fit its question.",
)
CONTRADICTION = RULES.warning(
    "decision.response-contradiction", "The fields of an answer in a pasted response contradict each other."
)
RESPONSE_FIELD = RULES.warning(
    "decision.response-field", "An answer in a pasted response has a field that its type does not define."
)
