"""Keeps modules and names that have moved importable from where a release had them.

A file left in the old place would have to import upwards, against the order of the apps.
"""

import sys
from collections.abc import Callable
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

NEW_NAMES = {
    "closer_cms.accounts.admin": "closer_cms.people.admin",
    "closer_cms.accounts.urls": "closer_cms.people.urls",
    "closer_cms.library.actions.import_files": "closer_cms.workspace.actions.import_files",
    "closer_cms.library.admin": "closer_cms.workspace.admin",
    "closer_cms.library.admin.documents": "closer_cms.workspace.admin.documents",
    "closer_cms.library.admin.history": "closer_cms.workspace.admin.history",
    "closer_cms.library.admin.importing": "closer_cms.workspace.admin.importing",
    "closer_cms.library.admin.items": "closer_cms.workspace.admin.items",
    "closer_cms.library.admin.session": "closer_cms.workspace.admin.session",
    "closer_cms.library.command": "closer_cms.site.command",
    "closer_cms.library.database": "closer_cms.storage.database",
    "closer_cms.library.lock": "closer_cms.storage.lock",
    "closer_cms.library.templatetags": "closer_cms.workspace.templatetags",
    "closer_cms.library.templatetags.closer": "closer_cms.workspace.templatetags.closer",
    "closer_cms.library.urls": "closer_cms.workspace.urls",
    "closer_cms.site.health": "closer_cms.workspace.health",
    "closer_cms.site.home": "closer_cms.workspace.admin.home",
    "closer_cms.site.management.commands.serve": "closer_cms.workspace.management.commands.serve",
    "closer_cms.site.site": "closer_cms.workspace.site",
}


class MovedModules(MetaPathFinder, Loader):
    def find_spec(self, fullname: str, *_: object, **__: object) -> ModuleSpec | None:
        return ModuleSpec(fullname, self) if fullname in NEW_NAMES else None

    def exec_module(self, module: ModuleType) -> None:
        # The import system hands out whatever stands in `sys.modules` afterwards.
        sys.modules[module.__name__] = import_module(NEW_NAMES[module.__name__])


def moved_to(**modules: str) -> Callable[[str], object]:
    """A module's `__getattr__` for the names that have left it, each with the module that has it now."""

    def find(name: str) -> object:
        if name not in modules:
            raise AttributeError(name)
        return getattr(import_module(modules[name]), name)

    return find
