"""`.regviz` files: versioned JSON that holds steps, each a Scene with a few sentences. Nothing in one is executed."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Any

import msgspec

from regviz.data.examples import example_for
from regviz.data.files import PathLike, write_whole
from regviz.data.source import Source
from regviz.errors import InputError
from regviz.scene.choices import Choices
from regviz.scene.scene import Scene
from regviz.scene.sources import TableData

FORMAT, VERSION, SUFFIX = "regviz", 1, ".regviz"
MAX_BYTES = 2_000_000_000
MAX_TEXT = 5000

Text = Annotated[str, msgspec.Meta(max_length=MAX_TEXT)]


class Step(Choices, frozen=True):
    """In `text` and `answer`, $…$ is a LaTeX formula and everything else is plain text."""

    scene: Scene = Scene()
    title: Text = ""
    text: Text = ""
    answer: Text = ""
    """Hidden until the next key, so that `text` can ask for a prediction."""
    answer_scene: Scene | None = None
    """Shown with the answer, where the picture would give it away."""


class Document(Choices, frozen=True):
    steps: Annotated[tuple[Step, ...], msgspec.Meta(min_length=1, max_length=1000)]
    title: Text = ""

    @property
    def is_lesson(self) -> bool:
        """Rather than one saved state with no words."""
        first = self.steps[0]
        return len(self.steps) > 1 or bool(first.title or first.text or first.answer)

    @property
    def sources(self) -> list[Source]:
        scenes = [scene for step in self.steps for scene in (step.scene, step.answer_scene) if scene]
        return [scene.data.source for scene in scenes if isinstance(scene.data, TableData)]

    def with_sources(self, change: Callable[[Source], Source]) -> "Document":
        def changed(scene: Any) -> Any:
            is_table = scene is not None and isinstance(scene.data, TableData)
            return scene.put("data.source", change(scene.data.source)) if is_table else scene

        steps = (step.but(scene=changed(step.scene), answer_scene=changed(step.answer_scene)) for step in self.steps)
        return self.but(steps=tuple(steps))


class _Header(msgspec.Struct):
    format: str
    version: int


class _File(_Header, forbid_unknown_fields=True):
    document: Document
    tables: dict[str, bytes] = {}
    """Each small table once, by checksum, however many steps use it."""


def encode(document: Document) -> bytes:
    tables = {source.checksum: source.content for source in document.sources if source.content is not None}
    # A table that travels with the file needs no path, which would only tell students the author's folder names.
    bare = document.with_sources(lambda s: Source(s.name, s.checksum) if s.checksum in tables else s)
    return msgspec.json.format(msgspec.json.encode(_File(FORMAT, VERSION, bare, tables), order="deterministic")) + b"\n"


def decode(content: bytes, name: str) -> Document:
    content = content.removeprefix(b"\xef\xbb\xbf")  # Some editors add this mark, which JSON doesn't allow.
    try:
        header = msgspec.json.decode(content, type=_Header)
        if header.format != FORMAT or header.version < 1:
            raise InputError(f"{name} is not a regviz file.")
        if header.version > VERSION:
            raise InputError(f"{name} was saved by a newer regviz (format {header.version}); update regviz to open it.")
        file = msgspec.json.decode(content, type=_File)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"{name} is damaged, or is not a regviz file: {' '.join(str(error).split())[:200]}.") from None

    def with_content(source: Source) -> Source:
        if source.checksum in file.tables:
            whole = Source.from_bytes(file.tables[source.checksum], source.name)
            if whole.checksum != source.checksum:
                raise InputError(f"{name} is damaged: its copy of {source.name} doesn’t match its checksum.")
            return whole
        if source.path is not None:
            return source
        if (example := example_for(source)) is None:
            raise InputError(f"{name} is damaged: it has no copy of {source.name}.")
        return example.source()

    whole = {source: with_content(source) for source in set(file.document.sources)}
    return file.document.with_sources(whole.__getitem__)


def is_document(path: PathLike) -> bool:
    return Path(path).suffix.lower() == SUFFIX


def load(path: PathLike) -> Document:
    file = Path(path)
    try:
        if file.exists() and (not file.is_file() or file.stat().st_size > MAX_BYTES):
            raise InputError(f"{file} is not a regviz file.")
        return decode(file.read_bytes(), file.name)
    except OSError as error:
        raise InputError(f"{file} can't be read: {error.strerror}.") from None


def save(document: Document, path: PathLike, inputs: Iterable[PathLike | None] = ()) -> None:
    content = encode(document)
    decode(content, "What was to be saved")  # Never replace a good file with one that won't open.
    with write_whole(path, [*inputs, *(source.path for source in document.sources)]) as temporary:
        temporary.write_bytes(content)
