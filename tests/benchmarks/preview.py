"""The form's live preview in a pack of 150 and in one of 20,000. Run with `python -m tests.benchmarks.preview`."""

import json
import os
import statistics
import tempfile
import time

import django

SIZES = (150, 20_000)
ROUNDS = 15
GOAL = 3


def main():
    from django.core.management import call_command
    from django.urls import reverse

    from packs.admin.editor_parts import to_editor
    from tests.benchmarks.library import worded
    from tests.benchmarks.run import signed_in
    from tests.packs.made_up import pack
    from tests.packs.steps import edit
    from tests.support import import_json, item_of, make_actor

    call_command("migrate", run_syncdb=True, verbosity=0)
    editor = make_actor("editor", is_superuser=True)
    client = signed_in(editor)
    packs = [import_json(editor, worded(pack(size, 45, f"of_{size}")), repair=True) for size in SIZES]

    def milliseconds(document):
        item = item_of(document, f"{document.key}_001")
        typed = item.content | {
            "tags": "",
            "options": json.dumps(to_editor("options", item.content["options"])),
        }
        typed["text"] = item_of(document, f"{document.key}_002").label.replace("?", "s?")
        start = time.process_time()
        page = client.post(reverse("packs:preview", args=[item.pk]), typed)
        elapsed = time.process_time() - start
        assert "nearly the same" in page.text
        return elapsed * 1000

    def after_a_save(document, number):
        edit(editor, document, f"{document.key}_003", text=f"Take {number}?")
        return milliseconds(document)

    timings = {
        "first in a process": [[milliseconds(each) for each in packs]],
        "while typing": [[milliseconds(each) for each in packs] for _ in range(ROUNDS)],
        "after a save": [[after_a_save(each, number) for each in packs] for number in range(ROUNDS)],
    }
    print(f"| Live preview | {SIZES[0]} | {SIZES[1]:,} | Ratio (goal {GOAL}) |\n|---|---|---|---|")
    for name, rounds in timings.items():
        small, large = map(statistics.median, zip(*rounds, strict=True))
        print(f"| {name} | {small:.0f} ms | {large:.0f} ms | {large / small:.1f} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="closer-bench-") as folder:
        os.environ.pop("DATABASE_URL", None)
        os.environ |= {"CLOSER_DATA_DIR": folder, "DJANGO_SETTINGS_MODULE": "tests.benchmarks.settings"}
        django.setup()
        main()
