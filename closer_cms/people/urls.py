from django.urls import path

from closer_cms.people import admin

app_name = "people"

urlpatterns = [
    path("", admin.PeoplePage.as_view(), name="list"),
    path("<int:pk>/", admin.PersonPage.as_view(), name="person"),
    path("<int:pk>/password/", admin.ResetPassword.as_view(), name="reset_password"),
    path("<int:pk>/deactivate/", admin.Deactivate.as_view(), name="deactivate"),
    path("<int:pk>/reactivate/", admin.Reactivate.as_view(), name="reactivate"),
    path("<int:pk>/unlock/", admin.LiftLockout.as_view(), name="lift_lockout"),
]
