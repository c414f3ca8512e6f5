"""An editor's steps in a pack, through the actions."""

from dataclasses import replace

from packs.actions.save_pack import change_plan
from packs.actions.save_question import save_question
from packs.rules.header import plan_of
from tests.support import contents_of, item_of


def edit(actor, pack, key, *, shelf=None, **fields):
    item = item_of(pack, key)
    return save_question(actor, pack, item.content | fields, item=item, shelf=shelf)


def replan(lead, pack, **fields):
    change_plan(lead, pack, replace(plan_of(contents_of(pack).header.content), **fields))


def live_keys(pack):
    return [item.key for item in contents_of(pack).live]
