"""The classes that every page, form and command builds on."""
