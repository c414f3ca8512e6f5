from django.urls import path

from questionnaires.cuddler.admin import arranging, deleting, editing, questionnaire, walking

app_name = "cuddler"

urlpatterns = [
    path("new/", editing.NewQuestionnairePage.as_view(), name="new"),
    path("preview/", editing.MarkdownPreview.as_view(), name="preview"),
    path("<int:pk>/", questionnaire.QuestionnairePage.as_view(), name="document"),
    path("<int:document_pk>/add/", editing.NewQuestionPage.as_view(), name="add"),
    path("<int:pk>/routes/", editing.RoutesLeaving.as_view(), name="routes"),
    path("<int:pk>/order/", arranging.OrderAsAsked.as_view(), name="order"),
    path("<int:pk>/walk/", walking.WalkPage.as_view(), name="walk"),
    path("<int:pk>/examples/", walking.ExamplesPage.as_view(), name="examples"),
    path("<int:pk>/examples.json", walking.DownloadExamples.as_view(), name="download_examples"),
    path("items/<int:pk>/", editing.AnyItemPage.as_view(), name="item"),
    path("items/<int:pk>/surroundings/", editing.Surroundings.as_view(), name="surroundings"),
    path("items/<int:pk>/duplicate/", arranging.Duplicate.as_view(), name="duplicate"),
    path("items/<int:pk>/move/", arranging.Move.as_view(), name="move"),
    path("items/<int:pk>/delete/", deleting.DeletePage.as_view(), name="delete"),
]
