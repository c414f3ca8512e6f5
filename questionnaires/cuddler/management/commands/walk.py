from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from closer_cms.core.canonical import Json, to_bytes
from closer_cms.core.progress import working
from closer_cms.core.reading import read_bytes, read_json
from closer_cms.core.refusals import Refused
from closer_cms.core.values import quoted
from closer_cms.site.command import FileCommand
from questionnaires.cuddler.format import FORMAT
from questionnaires.cuddler.rules.checks import own_errors
from questionnaires.cuddler.rules.routing import Questionnaire
from questionnaires.cuddler.rules.walk import walk_through


class Command(FileCommand):
    help = "Follow a questionnaire's routing for a set of answers, and print the path and the outputs."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="a questionnaire")
        parser.add_argument(
            "--answers",
            type=Path,
            required=True,
            metavar="FILE",
            help="a JSON object of answers by question id",
        )

    def handle(self, *args: Any, file: Path, answers: Path, **options: Any) -> None:
        document, given = _read(file), _read(answers)
        if not FORMAT.recognises(document):
            raise Refused(f"{file} is not a Cuddler questionnaire. Check the path.")
        questionnaire = Questionnaire(document)
        with working("Checking"):
            found = own_errors(questionnaire)
        if found:
            raise Refused(f"{file} has errors. Mend them first; `validate` shows where they are.", found)
        if not isinstance(given, dict):
            raise Refused(f'{answers} must hold answers by question id, such as {{"budget": 40}}.')
        for id in given:
            if id not in questionnaire.by_id:
                self.stderr.write(f"Warning: there is no question {quoted(id)}, so its answer is not used.")
        self.stdout.write(to_bytes(walk_through(questionnaire, given).report()).decode())


def _read(path: Path) -> Json:
    try:
        return read_json(read_bytes(path))
    except Refused as refusal:
        raise Refused(f"{path}: {refusal.message}") from refusal
