"""A student's work on each lesson step, kept in their workspace."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from adlab.teaching.lessons.files import Lesson
from adlab.workspace import Workspace


@dataclass(frozen=True)
class Answers:
    """A step's record may hold `prediction`, `answer`, `goal_met` and `tried`, the changes made with its controls."""

    workspace: Workspace

    def of(self, lesson: str, step: int) -> dict[str, Any]:
        return self.workspace.get(f"lesson {lesson} {step}", {})

    def update(self, lesson: str, step: int, changes: Mapping[str, object]) -> None:
        self.workspace.put(f"lesson {lesson} {step}", {**self.of(lesson, step), **changes})

    def clear(self, lesson: str, step: int) -> None:
        self.workspace.put(f"lesson {lesson} {step}", {})

    def finished(self, key: str, lesson: Lesson) -> list[bool]:
        """For each step, whether its answer has been seen."""
        return ["answer" in self.of(key, number) for number in range(1, len(lesson.steps) + 1)]

    def table(self, lessons: Mapping[str, Lesson]) -> pd.DataFrame:
        rows = []
        for key, lesson in lessons.items():
            for number, step in enumerate(lesson.steps, 1):
                done = self.of(key, number)
                if "prediction" in done:
                    goal_met = done.get("goal_met", False) if step.goal else None
                    rows.append([lesson.title, number, step.question, done["prediction"], done.get("answer"), goal_met])
        return pd.DataFrame(rows, columns=["Lesson", "Step", "Question", "Prediction", "Answer", "Goal met"])
