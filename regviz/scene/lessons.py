"""The built-in lessons, which are ordinary `.regviz` files."""

from functools import cache
from importlib.resources import files
from pathlib import Path

from regviz.errors import InputError
from regviz.scene.document import SUFFIX, Document, decode, encode, save


@cache
def built_in_lessons() -> dict[str, Document]:
    """By file name, in the order of the course."""
    found = (file for file in (files("regviz.resources") / "lessons").iterdir() if file.name.endswith(SUFFIX))
    return {file.name: decode(file.read_bytes(), file.name) for file in sorted(found, key=lambda file: file.name)}


def neighbour(lesson: Document, direction: int) -> Document | None:
    """The built-in lesson after (1) or before (−1) this one, if it is one."""
    course = list(built_in_lessons().values())
    place = course.index(lesson) + direction if lesson in course else -1
    return course[place] if 0 <= place < len(course) else None


def export_lessons(folder: Path) -> list[Path]:
    """Refuses to write over a lesson that has been edited."""
    lessons = {folder / name: lesson for name, lesson in built_in_lessons().items()}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        edited = [path for path, lesson in lessons.items() if path.exists() and path.read_bytes() != encode(lesson)]
    except OSError as error:
        raise InputError(f"{folder} can't be written to: {error.strerror}.") from None
    if edited:
        raise InputError(f"{edited[0]} exists and differs from the built-in lesson; choose another folder.")
    for path, lesson in lessons.items():
        save(lesson, path)
    return list(lessons)
