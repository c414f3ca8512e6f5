"""Start-up. Every command pays for it, so pages are loaded with the URLs and not here."""

import atexit
import gc

from django.apps import AppConfig
from django.contrib.admin import apps as admin_apps
from django.core import checks

from closer_cms.site.checks import check_environment


class SiteConfig(AppConfig):
    name = "closer_cms.site"
    default = True

    def ready(self) -> None:
        checks.register(check_environment, "environment")
        # Reading a document makes many small objects and no cycles. At Python's default of 700, hunting
        # for cycles among them takes a third of the time, and a growing share as documents grow.
        gc.set_threshold(20_000)
        atexit.register(
            gc.freeze
        )  # or the last hunt, as the process ends, takes a fifth of `validate`'s time


class CloserAdminConfig(admin_apps.SimpleAdminConfig):
    default = False
    default_site = "closer_cms.workspace.site.CloserSite"
