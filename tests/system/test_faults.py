"""Races and crashes, against real servers on loopback."""

import json
import signal
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.apps import apps
from django.urls import reverse

from closer_cms.accounts.roles import Role
from closer_cms.core.canonical import to_bytes
from closer_cms.library.models import Document
from closer_cms.releases.models import Release
from closer_cms.review.actions.submit import submit
from closer_cms.review.actions.verdicts import Seen
from closer_cms.review.models import Verdict
from closer_cms.workspace.admin.importing import CarriedFiles
from tests.markup import Markup
from tests.scene import import_all, sample, sample_files, with_questions
from tests.support import import_json, make_actor, pass_review
from tests.system.installation import finish
from tests.writes import undone

CLIENTS = 20
ROUNDS = 5


@pytest.fixture
def visitors_for(installation, client_of):
    """Spreads people over two servers that share a database, and expects neither to log an error."""
    with installation.serving() as one, installation.serving() as other:
        yield lambda actors: [(one, other)[n % 2].visitor(client_of(actor)) for n, actor in enumerate(actors)]
        for server in (one, other):
            server.process.terminate()
            assert finish(server.process).stderr == ""


def all_at_once(work, visitors):
    start = Barrier(len(visitors))

    def go(number):
        start.wait()
        return work(number, visitors[number])

    with ThreadPoolExecutor(len(visitors)) as pool:
        return list(pool.map(go, range(len(visitors))))


def people(role, count):
    return [make_actor(f"{role}{number}", role) for number in range(count)]


def test_of_twenty_who_race_for_the_last_free_slot_one_wins(editor, visitors_for):
    full = sample("packs", "date_night.json")
    free = [question for question in full["questions"] if question["access"] == "free"]
    pack = import_json(editor, with_questions(full, free[:-1]))
    url = reverse("packs:write", args=[pack.pk])
    visitors = visitors_for(people(Role.EDITOR, CLIENTS))
    form = visitors[0].form_at(url) | {"type": "scale", "access": "free"}
    form["scale"] = json.dumps({"min": 1, "min_label": "Calm", "max": 5, "max_label": "Wild"})

    answers = all_at_once(lambda n, visitor: visitor.post(url, form | {"text": f"Racer {n}?"}), visitors)

    assert Counter(answer.status for answer in answers) == {302: 1, 200: CLIENTS - 1}
    for number, answer in enumerate(answers):
        if answer.status == 302:
            assert [item.label for item in pack.items.filter(label__startswith="Racer")] == [
                f"Racer {number}?"
            ]
        else:
            assert "45 of 45 free" in answer.text
            assert f"Racer {number}?" in answer.text


def test_of_twenty_who_save_one_question_one_wins_and_the_rest_are_told(editor, visitors_for):
    question = import_json(editor, sample_files()["date_night.json"]).items.all()[1]
    url = question.get_absolute_url()
    visitors = visitors_for(people(Role.EDITOR, CLIENTS))
    form = visitors[0].form_at(url)

    answers = all_at_once(lambda n, visitor: visitor.post(url, form | {"text": f"Racer {n}?"}), visitors)

    statuses = [answer.status for answer in answers]
    assert Counter(statuses) == {302: 1, 200: CLIENTS - 1}
    assert [r.content["text"] for r in question.revisions.all()] == [
        f"Racer {statuses.index(302)}?",
        question.label,
    ]


def test_every_write_acknowledged_to_twenty_people_is_there_even_in_a_backup_made_meanwhile(
    editor, visitors_for, installation, new_installation, tmp_path
):
    half = CLIENTS // 2
    pack = import_json(editor, sample("packs", "date_night.json"))
    questions = list(pack.items.all())[1:]
    to_edit, to_judge = questions[:half], questions[half : half + half * ROUNDS]
    [batch] = submit(editor, pack, only=to_judge).batches
    shown = [Seen.now(item) for item in to_judge]
    urls = [item.get_absolute_url() for item in to_edit]
    editors, reviewers = people(Role.EDITOR, half), people(Role.REVIEWER, half)

    def work(number, visitor):
        for turn in range(ROUNDS):
            if number < half:
                typed = visitor.form_at(urls[number]) | {"text": f"Take {turn} of {number}?"}
                assert visitor.post(urls[number], typed).status == 302
            else:
                seen = shown[(number - half) * ROUNDS + turn]
                answer = visitor.post(batch.get_absolute_url(), {"approve": seen})
                assert list(json.loads(answer.text)["given"]) == [str(seen.item_id)]

    visitors = visitors_for(editors + reviewers)
    backup = installation.start("backup", tmp_path / "meanwhile.zip")
    all_at_once(work, visitors)

    for number, item in enumerate(to_edit):
        history = [(r.change.author, r.content["text"]) for r in item.revisions.order_by("pk")[1:]]
        assert history == [(editors[number].user, f"Take {turn} of {number}?") for turn in range(ROUNDS)]
    assert sorted(Verdict.objects.values_list("item", "reviewer")) == [
        (item.pk, reviewers[index // ROUNDS].id) for index, item in enumerate(to_judge)
    ]
    assert Document.objects.get(pk=pack.pk).version == 1 + half * ROUNDS
    assert finish(backup).returncode == 0
    new_installation().must("restore", tmp_path / "meanwhile.zip")


def test_of_leads_who_release_at_once_one_does(editor, reviewer, visitors_for):
    pass_review(import_json(editor, sample_files()["date_night.json"]), editor, reviewer)
    url, visitors = reverse("releases:prepare"), visitors_for(people(Role.LEAD, 6))
    form = visitors[0].form_at(url)

    answers = all_at_once(lambda n, visitor: visitor.post(url, form | {"name": f"v{n}"}), visitors)

    statuses = [answer.status for answer in answers]
    assert Counter(statuses) == {302: 1, 200: 5}
    assert [release.name for release in Release.objects.all()] == [f"v{statuses.index(302)}"]


def row_counts():
    counts = {
        model: model.objects.count() for model in apps.get_models() if model._meta.app_label != "sessions"
    }
    return counts | {"released": Document.objects.filter(released_version__isnull=False).count()}


def an_import(client, editor, reviewer):
    url = reverse("library:import")
    files = CarriedFiles.pack({name: to_bytes(data) for name, data in sample_files().items()})
    preview = Markup(client.post(url, {"carried": files}).text)
    return url, next(form.values for form in preview.forms if "stamp" in form.values) | {"_confirm": "1"}


def a_release(client, editor, reviewer):
    for document in import_all(editor, sample_files()).values():
        pass_review(document, editor, reviewer)
    url = reverse("releases:prepare")
    return url, Markup(client.get(url).text).values_for(url) | {"name": "v1"}


@pytest.mark.parametrize("prepare", [an_import, a_release])
def test_a_server_that_is_killed_leaves_all_or_nothing(
    installation, client_of, editor, reviewer, lead, prepare
):
    client = client_of(lead)
    url, form = prepare(client, editor, reviewer)
    nothing = row_counts()
    with undone() as writes:
        client.post(url, form)
        everything = row_counts()
    assert everything != nothing

    for moment, left in [
        (len(writes) // 2, nothing),
        (len(writes), nothing),
        ("its first commit", everything),
    ]:
        doomed = installation.having(KILL_AFTER=str(moment))
        with doomed.serving(program=("-m", "tests.system.doomed")) as server:
            with pytest.raises(ConnectionError):
                server.visitor(client).post(url, form)
            assert finish(server.process).returncode == -signal.SIGKILL
        assert row_counts() == left
