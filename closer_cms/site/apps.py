from django.apps import AppConfig
from django.contrib.admin import apps as admin_apps


class SiteConfig(AppConfig):
    name = "closer_cms.site"
    default = True


class CloserAdminConfig(admin_apps.AdminConfig):
    default = False
    default_site = "closer_cms.site.site.CloserSite"
