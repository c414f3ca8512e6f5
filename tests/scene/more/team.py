from datetime import date

from closer_cms.team.actions.assignments import assign
from closer_cms.team.actions.guides import write_guide
from closer_cms.team.actions.inbox import choose_pace
from closer_cms.team.actions.threads import comment, set_resolved
from closer_cms.team.actions.visits import visit
from closer_cms.team.models import HiddenFormat, MailChoice, Message, Notice, Unmailed
from closer_cms.team.work import Work


def furnish(it, suffix):
    write_guide(it.lead, None, "Be kind" + suffix)
    write_guide(it.lead, it.draft, "Be brief" + suffix)
    set_resolved(it.writer, comment(it.writer, it.question, "Settled" + suffix).comment.thread, True)
    comment(it.writer, it.mark, "@editor @reviewer @lead Only once" + suffix)
    assign(it.lead, Work(it.pack), it.writer.user, date(2999, 1, 1))
    assign(it.writer, Work(it.questionnaire), it.lead.user)
    visit(it.writer, it.batch)
    choose_pace(it.writer, MailChoice.Pace.DAILY)
    HiddenFormat.objects.create(name="no_longer_installed")
    it.notice = Notice.objects.latest("pk")
    Unmailed.objects.create(notice=it.notice, due_at=it.notice.made_at)
    it.message = Message.objects.create(
        channel="webhook", text="News" + suffix, tries=1, problem="No" + suffix
    )
