"""The People pages."""

from functools import cached_property
from typing import Any

from django import forms
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from closer_cms.accounts import actions
from closer_cms.accounts.roles import Role
from closer_cms.accounts.sign_in import locked_out_usernames
from closer_cms.core.refusals import Refused
from closer_cms.site.forms import ActionForm, TextField
from closer_cms.site.pages import Button, FormPage, Page, RoleView, show_refusal

DUTIES = {
    Role.EDITOR: "writes, imports and submits for review",
    Role.REVIEWER: "approves and marks",
    Role.LEAD: "does both, changes plans, releases, and manages people",
}


class RolesForm(ActionForm):
    roles = forms.TypedMultipleChoiceField(
        choices=[(role.value, f"{role}: {duties}") for role, duties in DUTIES.items()],
        coerce=Role,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Whatever their roles, nobody approves their own words.",
    )


class NewPersonForm(RolesForm):
    username = TextField(help_text="History shows it, so it never changes.")
    field_order = ["username"]


class ForLeads(RoleView):
    role = Role.LEAD

    @cached_property
    def person(self) -> User:
        return get_object_or_404(User, pk=self.kwargs["pk"])

    def get_return_url(self) -> str:
        return reverse("people:person", args=[self.person.pk])


class PeoplePage(ForLeads, Page):
    template_name = "accounts/people.html"

    def get_title(self) -> str:
        return "People"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        people = User.objects.order_by("-is_active", "username").prefetch_related("groups")
        page = {"people": people, "locked_out": locked_out_usernames(), "form": NewPersonForm()}
        return super().get_context_data(**page | kwargs)

    def post(self, request: HttpRequest) -> HttpResponse:
        form = NewPersonForm(request.POST)
        if form.is_valid():
            try:
                return self.show_once(actions.add_person(self.actor, **form.cleaned_data))
            except Refused as refusal:
                form.add_error("username", refusal.message)
        return self.render_to_response(self.get_context_data(form=form))

    def show_once(self, sign_in: actions.SignIn) -> HttpResponse:
        """No redirect: a message would put the password into a cookie or the session table."""
        address = self.request.build_absolute_uri("/")
        return self.render_to_response(self.get_context_data(sign_in=sign_in, address=address))


class ResetPassword(PeoplePage):
    http_method_names = ["post"]

    def post(self, request: HttpRequest, **kwargs: Any) -> HttpResponse:
        try:
            sign_in = actions.reset_password(self.actor, self.person)
        except Refused as refusal:
            show_refusal(request, refusal)
            return redirect(self.get_return_url())
        if sign_in.user == request.user:
            update_session_auth_hash(request, sign_in.user)
        return self.show_once(sign_in)


class PersonPage(ForLeads, FormPage):
    form_class = RolesForm
    template_name = "accounts/person.html"
    submit_label = "Save roles"

    def get_title(self) -> str:
        return self.person.username

    def get_trail(self) -> list[tuple[str, str]]:
        return [("People", reverse("people:list"))]

    def get_initial(self) -> dict[str, Any]:
        return {"roles": [group.name for group in self.person.groups.all()]}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(
            person=self.person,
            locked_out=locked_out_usernames(),
            may_manage=actions.may_manage(self.actor, self.person),
            **kwargs,
        )

    def act(self, form: RolesForm) -> str:
        roles = form.cleaned_data["roles"]
        actions.set_roles(self.actor, self.person, roles)
        self.succeed(f"{self.person} now has {' and '.join(roles) or 'no role'}.")
        return reverse("admin:index" if self.person == self.actor.user else "people:list")


class Deactivate(ForLeads, Button):
    def act(self) -> str:
        actions.set_active(self.actor, self.person, False)
        return f"{self.person} can no longer sign in. Their work and their verdicts stay."


class Reactivate(ForLeads, Button):
    def act(self) -> str:
        actions.set_active(self.actor, self.person, True)
        return f"{self.person} can sign in again."


class LiftLockout(ForLeads, Button):
    def act(self) -> str:
        actions.lift_lockout(self.actor, self.person)
        return f"{self.person} can try to sign in again."
