from django.urls import path

from closer_cms.releases.admin import go_back, prepare, releases, tokens

app_name = "releases"

urlpatterns = [
    path("", releases.ReleaseList.as_view(), name="list"),
    path("new/", prepare.PreparePage.as_view(), name="prepare"),
    path("items/<int:pk>/go-back/", go_back.GoBack.as_view(), name="go_back"),
    path("tokens/", tokens.TokensPage.as_view(), name="tokens"),
    path("tokens/<int:pk>/revoke/", tokens.Revoke.as_view(), name="revoke"),
    path("named/<str:name>/", releases.ReleasePage.as_view(), name="release"),
    path("named/<str:name>/roll-back/", prepare.RollBackPage.as_view(), name="roll_back"),
    path("named/<str:name>/zip/", releases.Download.as_view(), name="zip"),
    path("named/<str:name>/files/<path:path>", releases.Download.as_view(), name="file"),
]
