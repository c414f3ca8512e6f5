"""Times a release of 511 questions, whole and in part: `python -m tests.benchmarks.releases`."""

import os
import statistics
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager

import django

ROUNDS = 15


def main():
    from django.core.management import call_command  # all of these need the apps

    from closer_cms.accounts.roles import Role
    from closer_cms.review.actions.submit import submit
    from tests.benchmarks.library import add_daily_pack
    from tests.benchmarks.run import signed_in
    from tests.benchmarks.steps import PLAIN, undone
    from tests.packs.steps import edit
    from tests.support import contents_of, make_actor, mark_item, pass_review, release_all

    call_command("migrate", run_syncdb=True, verbosity=0)
    lead, reviewer = make_actor("lead", is_superuser=True), make_actor("reviewer", Role.REVIEWER)
    daily, client, runs = add_daily_pack(lead, reviewer), signed_in(lead), defaultdict(list)

    @contextmanager
    def timed(name):
        start = time.process_time()
        yield
        runs[name].append(time.process_time() - start)

    def patch(items):
        for item in items:
            mark_item(reviewer, item)
            edit(lead, daily, item.key, text=f"Now, {item.label}")

    for _ in range(ROUNDS + 1):
        with timed("plain list"):
            assert client.get(f"{PLAIN}?pack={daily.key}").status_code == 200
        with undone(), timed("first release"):
            release_all(lead, "timed")

    release_all(lead, "first")
    questions = contents_of(daily).live
    patch(questions[:10])
    pass_review(daily, lead, reviewer)
    for _ in range(ROUNDS + 1):
        with undone(), timed("whole"):
            release_all(lead, "timed")
        with undone():
            patch(questions[10:15])
            submit(lead, daily)
            with timed("partial"):
                release_all(lead, "timed", partial=True)

    cost = {name: statistics.median(times[1:]) * 1000 for name, times in runs.items()}
    print("| Step | CPU time | Against | Ratio | Goal |\n|---|---|---|---|---|")
    for title, step, against, goal in [
        ("release all 511 for the first time", "first release", "plain list", 4),
        ("release 10 fixes, and leave 5 edits behind", "partial", "whole", 1.5),
    ]:
        ratio = cost[step] / cost[against]
        print(f"| {title} | {cost[step]:.0f} ms | {against}, {cost[against]:.0f} ms | {ratio:.2f} | {goal} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="closer-bench-") as folder:
        os.environ.pop("DATABASE_URL", None)
        os.environ |= {"CLOSER_DATA_DIR": folder, "DJANGO_SETTINGS_MODULE": "tests.benchmarks.settings"}
        django.setup()
        main()
