"""The form's live preview in a pack of 150, and in packs of 2,000 and 20,000."""

import json
import os
import statistics
import tempfile
import time
from functools import partial

import django

SIZES = (150, 2_000, 20_000)
ROUNDS = 15
GOAL = 3


def main():
    from django.core.management import call_command
    from django.urls import reverse

    from packs.admin.editor_parts import to_editor
    from tests.benchmarks.graphs import megabytes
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
    sizes = " | ".join(f"{size:,}" for size in SIZES)
    print(f"| Live preview | {sizes} | Last to first (goal {GOAL}) |\n|---|---|---|---|---|")
    for name, rounds in timings.items():
        costs = list(map(statistics.median, zip(*rounds, strict=True)))
        print(f"| {name} | {' | '.join(f'{cost:.0f} ms' for cost in costs)} | {costs[-1] / costs[0]:.1f} |")
    peaks = (megabytes(partial(after_a_save, each, ROUNDS)) for each in packs)
    print(f"| peak memory of a save and a preview | {' | '.join(f'{peak:.1f} MB' for peak in peaks)} | |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="closer-bench-") as folder:
        os.environ.pop("DATABASE_URL", None)
        os.environ |= {"CLOSER_DATA_DIR": folder, "DJANGO_SETTINGS_MODULE": "tests.benchmarks.settings"}
        django.setup()
        main()
