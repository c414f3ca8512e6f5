from closer_cms.library.admin.documents import trail_to
from closer_cms.library.formats import format_named


def trail_to_packs() -> list[tuple[str, str]]:
    return trail_to(format_named("pack"))
