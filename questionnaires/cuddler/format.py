from collections.abc import Iterator, Mapping
from urllib.parse import quote

from django.utils.safestring import SafeString

from closer_cms.core.canonical import Json, JsonObject, to_bytes
from closer_cms.core.findings import Finding
from closer_cms.core.refusals import Refused
from closer_cms.core.sources import HEADER, QUESTION, Parts, Source, Summary
from closer_cms.core.values import as_list, as_object, as_text, quoted
from closer_cms.library.contents import Contents, Fault
from closer_cms.library.draft import Draft
from closer_cms.library.format import Format
from questionnaires.cuddler.drawing import routing_picture
from questionnaires.cuddler.rules import book, schema
from questionnaires.cuddler.rules.checks import check, check_manifest
from questionnaires.cuddler.rules.picture import parts
from questionnaires.cuddler.rules.routing import Question
from questionnaires.cuddler.rules.vocabulary import SELECTS
from questionnaires.cuddler.stored import as_faults, errors_brought_in, questionnaire_of


class CuddlerFormat(Format):
    app = "questionnaires.cuddler"
    name = noun = "questionnaire"
    folder = "questionnaires"
    menu = [("Questionnaires", "admin:cuddler_questionnairedocument_changelist")]
    rule_books = [book.RULES]
    card_template = "cuddler/card.html"
    guide_template = "cuddler/guide.html"
    page_styles = ["cuddler/cuddler.css"]

    def recognises(self, data: Json) -> bool:
        document = as_object(data)
        return (
            document.get("$schema") == schema.SCHEMA_URL
            or any(as_text(document.get(key)) for key in ("questionnaireId", "entryQuestionId"))
            or any("questionId" in as_object(question) for question in as_list(document.get("questions")))
        )

    def check_file(self, source: Source) -> Iterator[Finding]:
        yield from check(source.data)
        if source.workflow is not None:
            yield from check_manifest(source.data, source.workflow)

    def canonical(self, data: Json) -> Json:
        return schema.in_order(data)

    def take_apart(self, source: Source) -> Parts:
        questions = source.data.get("questions", [])
        if not isinstance(questions, list) or not all(isinstance(question, dict) for question in questions):
            raise Refused("“questions” must be a list of questions, even to repair them. Mend the file.")
        header = {key: value for key, value in source.data.items() if key != "questions"}
        return Parts(header, [(QUESTION, question) for question in questions])

    def tidy(self, kind: str, content: JsonObject) -> JsonObject:
        return schema.in_order(content) if kind == HEADER else schema.question_in_order(content)

    def summarise(self, kind: str, content: JsonObject) -> Summary:
        key = content.get("questionnaireId" if kind == HEADER else "questionId")
        return Summary(as_text(key), as_text(content.get("title")))

    def answer_ids(self, kind: str, content: JsonObject) -> Mapping[str, str]:
        question = Question(content)
        return question.options if question.answer_type in SELECTS else {}

    def breaking_changes(self, kind: str, old: JsonObject, new: JsonObject) -> Iterator[str]:
        for key, name in [("answerType", "answer type"), ("outputKey", "output key")]:
            if old.get(key) != new.get(key):
                yield f"changes its {name} from {quoted(old.get(key))} to {quoted(new.get(key))}"

    def faults(self, contents: Contents) -> list[Fault]:
        return as_faults(check(questionnaire_of(contents).content), contents.header, contents.live)

    def new_faults(self, draft: Draft) -> list[Fault]:
        return errors_brought_in(draft)

    def overview(self, contents: Contents) -> SafeString:
        questionnaire = questionnaire_of(contents)
        if not questionnaire.questions:
            return SafeString()
        return routing_picture(contents, questionnaire, parts(questionnaire)[0], self.faults(contents))

    def files(self, contents: Contents) -> dict[str, bytes]:
        document = schema.in_order(questionnaire_of(contents).content)
        # Quoting leaves a valid id alone. A draft that was imported to repair may have a slash in it.
        return {f"{quote(contents.header.key, safe='')}.process.json": to_bytes(document)}

    def schemas(self) -> Mapping[str, JsonObject]:
        return {"questionnaire.schema.json": schema.SCHEMA}


FORMAT = CuddlerFormat()
