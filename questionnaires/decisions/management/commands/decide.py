import json
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from closer_cms.core.progress import working
from closer_cms.core.reading import read_bytes, read_json
from closer_cms.core.refusals import Refused
from closer_cms.core.values import quoted
from closer_cms.library.contents import Contents
from closer_cms.library.models import Document
from closer_cms.site.command import LibraryCommand
from questionnaires.decisions.format import FORMAT
from questionnaires.decisions.rules.engine import response, run
from questionnaires.decisions.rules.policy import runnable_policy
from questionnaires.decisions.rules.scenario import read_scenario
from questionnaires.decisions.rules.variables import some_of
from questionnaires.decisions.stored import StoredSet


class Command(LibraryCommand):
    help = "Run a stored decision set's rules, as they are now, and print the answers as JSON."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("set_id", metavar="SET", help="the set's id")
        parser.add_argument(
            "--inputs",
            type=Path,
            required=True,
            metavar="FILE",
            help="a JSON object with a value for each input",
        )

    def run(self, **options: Any) -> None:
        stored = StoredSet.of(Contents.of(set_with_id(options["set_id"])))
        policy = runnable_policy(stored.questions, stored.rules)
        scenario = read_scenario(policy, read_json(read_bytes(options["inputs"])))
        with working("Deciding"):
            answers = response(run(policy, scenario))
        self.stdout.write(json.dumps(answers, indent=2))


def set_with_id(set_id: str) -> Document:
    sets = {found.key: found for found in Document.objects.filter(format_name=FORMAT.name, is_deleted=False)}
    if set_id not in sets:
        advice = f"Choose {some_of(sets, 'or')}." if sets else "Import one first, or check CLOSER_DATA_DIR."
        raise Refused(f"No decision set has the id {quoted(set_id)}. {advice}")
    return sets[set_id]
