"""Closer CMS: the site, and everything that its content formats share."""

import sys

from closer_cms.moved import MovedModules

sys.meta_path.insert(0, MovedModules())
