from xml.etree.ElementTree import fromstring

from questionnaires.decisions.rules.dmn import to_dmn
from questionnaires.decisions.rules.policy import runnable_policy
from questionnaires.decisions.rules.rules_file import rules_file
from tests.questionnaires.decisions.sets import question, sample, table


def exported(questions, rules):
    return fromstring(to_dmn("set", runnable_policy(questions, rules)))


def cells(model, name):
    rules = model.findall(f"{{*}}decision[@name='{name}']//{{*}}rule")
    return [[text.text for text in rule.iterfind(".//{*}text")] for rule in rules]


def test_each_decision_is_typed_by_its_question():
    model = exported(*sample())
    types = {
        definition.get("name"): (definition.findtext("{*}typeRef"), definition.findtext(".//{*}text"))
        for definition in model.iterfind("{*}itemDefinition")
    }

    assert {
        variable.get("name"): types.get(variable.get("typeRef"), variable.get("typeRef"))
        for variable in model.iterfind("{*}decision/{*}variable")
    } == {
        "window ends": "date",
        "is_refundable": "boolean",
        "desk": ("string", '"billing", "engineering", "care"'),
        "urgency": ("string", '"routine", "soon", "today"'),
        "refund": ("number", "[0..80]"),
        "reply_by": "date",
    }


def test_a_table_has_a_cell_for_each_column_and_ends_with_otherwise():
    model = exported(*sample())

    assert cells(model, "refund") == [["-", "false", "0"], ["> 80", "-", "80"], ["-", "-", "amount"]]
    assert cells(model, "window ends") == [
        ["true", 'charged on + duration("P30D")'],
        ["-", 'charged on + duration("P14D")'],
    ]


def test_structured_instructions_are_canonical_json_text():
    written = {"q": {"type": "noul", "instructions": {"b": 1.0, "a": "<x>"}}}

    model = exported(written, rules_file({}, {}, {"q": table(otherwise=True)}))

    assert model.findtext("{*}decision/{*}description") == '{"a":"<x>","b":1}'


def test_an_editors_text_stays_text():
    option = '") + 1 </text>\x07'
    written = {"q": question("choice", [option]) | {"instructions": "]]><!--\x07"}}

    model = exported(written, rules_file({}, {}, {"q": table(otherwise=option)}))

    assert cells(model, "q") == [['"\\") + 1 </text>\\u0007"']]
    assert model.findtext("{*}decision/{*}description") == "]]><!--\N{REPLACEMENT CHARACTER}"


def test_a_tiny_number_has_no_exponent():
    model = exported({"q": question("number")}, rules_file({}, {}, {"q": table(otherwise=1e-7)}))

    assert cells(model, "q") == [["0.0000001"]]
