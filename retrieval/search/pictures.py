"""Pictures of hits, and the contact sheet."""

from pathlib import Path

from PIL import Image, ImageDraw, ImageOps

from harmonize import pages
from harmonize.crops import BROKEN, cut
from retrieval.data.video import frame_at
from retrieval.search.index import UPRIGHT, Index, stamp
from retrieval.search.query import Hit, Query

TEMPLATES = Path(__file__).parent / "templates"
THUMBNAIL, SCENE = (200, 280), (498, 280)


def picture(index: Index, hit: int, size: tuple[int, int] | None, in_frame: bool = False) -> Image.Image | None:
    """The person, or their frame with the box drawn. None if the file is no longer what was indexed."""
    (item,) = index.items.take(index.row(hit)).to_pylist()
    try:
        # By size alone, since a copy of the same file has a new date.
        if not f"{item['stamp']} ".startswith(stamp(Path(item["file"])).split()[0] + " "):
            return None
        frame = frame_at(Path(item["file"]), item["seconds"], as_stored=not item["stamp"].endswith(UPRIGHT))
        if not (in_frame and item["box"]):
            (person := cut(frame, item["box"])).thumbnail(size or person.size)
            return person
    except BROKEN:
        return None
    scene = ImageOps.contain(frame, size) if size else frame
    left, top, width, height = (value * scene.width / frame.width for value in item["box"])
    ImageDraw.Draw(scene).rectangle(
        (left, top, left + width, top + height), outline="#19e66b", width=3 + scene.width // 300
    )
    return scene


def contact_sheet(index: Index, query: Query, hits: list[Hit]) -> str:
    def inline(hit: Hit) -> list[str]:
        views = [picture(index, hit.id, THUMBNAIL), *([picture(index, hit.id, SCENE, True)] if hit.box else [])]
        return [pages.inline_image(view, view.size) for view in views if view]

    return pages.templates(TEMPLATES).get_template("sheet.html").render(
        query=query, photo=query.crop and pages.inline_image(query.crop, THUMBNAIL),
        hits=[(hit, inline(hit), Path(hit.file).name) for hit in hits],
    )  # fmt: skip
