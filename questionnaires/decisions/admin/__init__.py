from django.contrib import admin

from questionnaires.decisions.admin.sets import SetListAdmin
from questionnaires.decisions.models import DecisionSet

admin.site.register(DecisionSet, SetListAdmin)
