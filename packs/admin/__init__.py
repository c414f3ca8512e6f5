from django.contrib import admin

from packs.admin.packs import PackAdmin
from packs.admin.question_list import QuestionAdmin
from packs.models import Pack, Question

admin.site.register(Pack, PackAdmin)
admin.site.register(Question, QuestionAdmin)
