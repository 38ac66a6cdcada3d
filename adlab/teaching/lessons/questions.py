"""What a lesson step asks, and what is right. It is stored with each answer, so a later edit changes no grade."""

from typing import Literal

from adlab.core.errors import AdlabError
from adlab.core.frozen import Frozen
from adlab.experiment.cache import remember
from adlab.teaching.lessons.files import LessonStep
from adlab.teaching.lessons.step_run import at_the_start, worded

LONGEST_ANSWER = 2000


class Question(Frozen):
    """`mistake` says why the step cannot run. Its answers are then kept, but not graded."""

    kind: Literal["slide", "choice", "number", "text"] = "choice"
    title: str
    wording: str = ""
    choices: tuple[str, ...] = ()
    right: str = ""
    tolerance: float = 0
    reasons: tuple[str, ...] = ()
    explanation: str = ""
    goal: str = ""
    mistake: str = ""

    def accepted(self, answer: str) -> str:
        """The answer as it is stored. What is no answer to this question is refused."""
        if answer not in self.choices:
            raise AdlabError("That is not one of the choices.")
        return answer

    def is_right(self, answer: str) -> bool | None:
        """None for free text, which the lecturer grades, and for a step that could not run."""
        return None if self.mistake or self.kind == "text" else answer == self.right

    def feedback(self, answer: str | None) -> str:
        """The right answer, why the given choice is right or wrong, and the explanation. It is for `as_html`."""
        return f"The answer: {self.right}. {self.explanation}"


def question_of(step: LessonStep) -> Question:
    return remember(_question_of, step)


def _question_of(step: LessonStep) -> Question:
    asked = Question(
        title=step.title, wording=step.question, choices=step.choices, goal=step.goal.text if step.goal else ""
    )
    try:
        right, explanation = at_the_start(step)
        return asked.but(wording=worded(step, step.question), right=right, explanation=explanation)
    except AdlabError as error:
        return asked.but(mistake=str(error))


def with_seed(step: LessonStep, seed: int) -> LessonStep:
    """One student's own version of the step."""
    return step.model_copy(update={"experiment": step.experiment.but(seed=seed)})
