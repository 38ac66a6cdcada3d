"""A student's work on each lesson step, kept in their workspace."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from adlab.teaching.lessons.files import Lesson
from adlab.teaching.lessons.questions import question_of
from adlab.workspace import Workspace


@dataclass(frozen=True)
class Answers:
    """Reads and writes a student's work on lesson steps.

    A step's record may hold `first`, `prediction`, `answer`, `goal_met` and `tried`, its controls' changes.
    """

    workspace: Workspace

    def of(self, lesson: str, step: int) -> dict[str, Any]:
        return self.workspace.get(f"lesson {lesson} {step}", {})

    def update(self, lesson: str, step: int, changes: Mapping[str, object]) -> None:
        self.workspace.put(f"lesson {lesson} {step}", {**self.of(lesson, step), **changes})

    def clear(self, lesson: str, step: int) -> None:
        """Starts a step again. The first prediction stays, as does the fact that they saw the answer."""
        done = self.of(lesson, step)
        first = done.get("first", done.get("prediction"))
        kept = {"first": first, "saw_answer": self.has_seen_answer(lesson, step)}
        self.workspace.put(f"lesson {lesson} {step}", {name: value for name, value in kept.items() if value})

    def has_seen_answer(self, lesson: str, step: int) -> bool:
        return bool(self.of(lesson, step).keys() & {"answer", "saw_answer"})

    def predict(self, lesson: str, step: int, choice: str) -> None:
        self.update(lesson, step, {"prediction": choice, "first": self.of(lesson, step).get("first", choice)})

    def finished(self, key: str, lesson: Lesson) -> list[bool]:
        """For each step, whether its answer has been seen."""
        return ["answer" in self.of(key, number) for number in range(1, len(lesson.steps) + 1)]

    def table(self, lessons: Mapping[str, Lesson]) -> pd.DataFrame:
        rows = []
        for key, lesson in lessons.items():
            for number, step in enumerate(lesson.steps, 1):
                done = self.of(key, number)
                if first := done.get("first", done.get("prediction")):
                    goal_met = done.get("goal_met", False) if step.goal else None
                    rows.append([lesson.title, number, question_of(step).wording, first, done.get("answer"), goal_met])
        return pd.DataFrame(rows, columns=["Lesson", "Step", "Question", "Prediction", "Answer", "Goal met"])
