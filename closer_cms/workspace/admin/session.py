from django.http import HttpRequest, JsonResponse
from django.middleware.csrf import get_token

from closer_cms.site.pages import RoleView


class Session(RoleView):
    """Forms ask this before they post: is the sign-in still good, and has a new one changed the token?"""

    def get(self, request: HttpRequest) -> JsonResponse:
        return JsonResponse({"csrfToken": get_token(request)})
