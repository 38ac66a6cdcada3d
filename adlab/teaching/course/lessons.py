"""The lessons that a course can use: the server's own, and those that its lecturer has uploaded."""

from adlab.core.errors import AdlabError
from adlab.teaching.course.store import Place
from adlab.teaching.lessons import library
from adlab.teaching.lessons.files import Lesson, LessonStep, lesson_from
from adlab.workspace import Database

MOST_UPLOADS = 100
_UPLOADED = "own/"  # no file name has a slash, so an upload never hides one of the server's lessons


class CourseLessons:
    def __init__(self, database: Database, course: int) -> None:
        self._rows, self._course = database.rows, course

    def _sources(self) -> dict[str, str]:
        return dict(self._rows("SELECT lesson, source FROM course_lessons WHERE course = ? ORDER BY 1", self._course))

    def uploaded(self) -> dict[str, Lesson]:
        return {key: lesson_from(key, source) for key, source in self._sources().items()}

    def all(self) -> dict[str, Lesson]:
        return library.lessons()[0] | self.uploaded()

    def titles(self) -> dict[str, str]:
        return {key: f"{place}. {lesson.title}" for place, (key, lesson) in enumerate(self.all().items(), 1)}

    def steps(self) -> dict[Place, LessonStep]:
        lessons = self.all().items()
        return {(key, number): step for key, lesson in lessons for number, step in enumerate(lesson.steps, 1)}

    def source(self, key: str) -> str:
        if key not in self.all():
            raise AdlabError("This lesson is no longer here.")
        return self._sources().get(key) or library.source(key)

    def add(self, name: str, source: str) -> str:
        """Stores an uploaded lesson, and gives its key. It replaces an upload of the same name."""
        if len(self._sources().keys() | {_UPLOADED + name}) > MOST_UPLOADS:
            raise AdlabError(f"A course can have {MOST_UPLOADS} uploaded lessons. Remove one first.")
        self._rows("INSERT OR REPLACE INTO course_lessons VALUES (?, ?, ?)", self._course, _UPLOADED + name, source)
        return _UPLOADED + name

    def remove(self, key: str) -> None:
        self._rows("DELETE FROM course_lessons WHERE course = ? AND lesson = ?", self._course, key)
