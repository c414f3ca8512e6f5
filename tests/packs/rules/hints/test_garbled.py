import subprocess
import sys

import pytest

from packs.rules.hints import header_hints, question_hints


def garbled(**question):
    hints = question_hints({"type": "single_choice", **question}, daily=False)
    return [(hint.pointer, hint.message) for hint in hints if hint.rule == "content.garbled"]


def test_garbled_text_is_pointed_out_with_what_it_may_mean():
    assert garbled(text="Tea?", options=[{"text": "CafÃ©"}]) == [
        ("/options/0/text", "“CafÃ©” looks garbled by a wrong encoding. It may mean “Café”.")
    ]
    assert [hint.pointer for hint in header_hints({"title": "CafÃ©", "description": 5})] == ["/title"]


@pytest.mark.parametrize("text", ["Itâ€™s late", "ðŸ˜€ or not", "Âå÷åð âäâî¸ì", "Caf\ufffd or bar?"])
def test_each_common_garbling_is_found_in_a_text_and_a_label(text):
    found = garbled(text=text, scale={"max_label": text})
    assert [pointer for pointer, _ in found] == ["/text", "/scale/max_label"]


@pytest.mark.parametrize(
    "text", ["Café or São Paulo?", "¿Qué tal?", "Вечер вдвоём", "“We’re” 20°C… 😀", "晚安"]
)
def test_sound_text_in_any_script_is_left_alone(text):
    assert garbled(text=text) == []


def test_ordinary_text_does_not_load_ftfy():
    script = (
        "import sys; from packs.rules.hints import question_hints;"
        "question_hints({'text': 'We\\u2019re at the caf\\xe9, in \\U0001f600'}, daily=False);"
        "sys.exit('ftfy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
