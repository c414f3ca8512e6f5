from django.apps import AppConfig


class HintsConfig(AppConfig):
    name = "packs.hints"
