"""What a lesson step asks, and what is right. It is stored with each answer, so a later edit changes no grade."""

import math
from typing import Literal

from adlab.core.errors import AdlabError
from adlab.core.frozen import Frozen
from adlab.experiment.cache import remember
from adlab.experiment.value import MAX_SEED
from adlab.teaching.lessons import facts
from adlab.teaching.lessons.figures import literal
from adlab.teaching.lessons.step import LessonStep
from adlab.teaching.lessons.step_run import at_the_start, worded
from adlab.teaching.lessons.typed_numbers import number_in

LONGEST_ANSWER = 2000


class Question(Frozen):
    """What a step asks, and its right answer.

    `mistake` says why the step cannot run. Its answers are then kept, but not graded.
    `is_share` says that the number is known to lie between 0 and 1.
    """

    kind: Literal["slide", "choice", "number", "text"] = "choice"
    title: str
    wording: str = ""
    choices: tuple[str, ...] = ()
    right: str = ""
    tolerance: float = 0
    is_share: bool = False
    reasons: tuple[str, ...] = ()
    explanation: str = ""
    is_markdown: bool = False
    goal: str = ""
    mistake: str = ""

    @property
    def hint(self) -> str:
        """How to answer, in plain text. It gives nothing away."""
        if self.kind == "text":
            return f"Write up to {LONGEST_ANSWER:,} characters."
        if self.kind != "number":
            return ""
        form = "Type a share, as a decimal or with a percent sign." if self.is_share else "Type a number."
        margin = f"It may be off by {self.tolerance:g}." if self.tolerance else "It must be exact."
        return f"{form} {margin}"

    def accepted(self, answer: str) -> str:
        """The answer as it is stored. What is no answer to this question is refused."""
        if self.kind == "slide":
            raise AdlabError("This step asks no question.")
        if self.kind == "number":
            return self._accepted_number(answer)
        if self.kind == "text":
            return _accepted_text(answer)
        if answer not in self.choices:
            raise AdlabError("That is not one of the choices.")
        return answer

    def _accepted_number(self, answer: str) -> str:
        may_be_a_share = self.is_share or not self.right or 0 < float(self.right) < 1
        value = number_in(answer, may_be_a_share)
        if self.is_share and not 0 <= value <= 1:
            raise AdlabError("A share lies between 0 and 1. For a percentage, add the sign %.")
        return f"{value + 0.0:.12g}"

    def is_right(self, answer: str) -> bool | None:
        """Whether the answer is right.

        It is None for a slide, for free text, which the lecturer grades, and for a step that could not run.
        """
        if self.mistake or self.kind in ("slide", "text"):
            return None
        if self.kind == "choice":
            return answer == self.right
        try:
            gap = abs(float(self.accepted(answer)) - float(self.right))
        except AdlabError:
            return False
        return gap <= self.tolerance or math.isclose(gap, self.tolerance, rel_tol=1e-6)

    def feedback(self, answer: str | None) -> str:
        """The right answer, why the given choice is right or wrong, and the explanation. It is for `as_html`."""
        if self.mistake:
            mistake = literal(self.mistake) if self.is_markdown else self.mistake
            return f"This step cannot run, so it is not graded. {mistake}"
        if not self.is_markdown:
            return f"The answer: {self.right}. {self.explanation}"
        if self.kind in ("slide", "text"):
            return self.explanation and f"One good answer:\n\n{self.explanation}"
        reasons = dict(zip(self.choices, self.reasons, strict=False))
        right = self._shown_number() if self.kind == "number" else literal(self.right).removesuffix(".")
        paragraphs = [f"The answer: {right}.", reasons.get(self.right, "")]
        if answer and answer != self.right and reasons.get(answer):
            paragraphs += [f"Why not “{literal(answer)}”?", reasons[answer]]
        return "\n\n".join(filter(None, [*paragraphs, self.explanation]))

    def _shown_number(self) -> str:
        """The right number as it is shown: rounded, unless the rounded number would be a wrong answer."""
        rounded = f"{round(float(self.right), 4):.12g}"
        return rounded if self.is_right(rounded) else self.right


def _accepted_text(answer: str) -> str:
    """Checks a free answer, and takes out control characters, which a spreadsheet cannot hold."""
    lines = answer.encode(errors="replace").decode().splitlines()
    text = "\n".join("".join(letter for letter in line if letter >= " " or letter == "\t") for line in lines).strip()
    if not text:
        raise AdlabError("Write your answer first.")
    if len(text) > LONGEST_ANSWER:
        raise AdlabError(f"Your answer has {len(text):,} characters. Shorten it to {LONGEST_ANSWER:,}.")
    return text


def question_of(step: LessonStep) -> Question:
    return remember(_question_of, step)


def _question_of(step: LessonStep) -> Question:
    asked = Question(
        kind="choice" if step.kind == "prediction" else step.kind,
        title=step.title,
        wording=step.question,
        choices=step.choices,
        tolerance=step.tolerance,
        is_share=step.kind == "number" and step.measure in facts.FROM_0_TO_1,
        is_markdown=step.is_markdown,
        goal=step.goal.text if step.goal else "",
    )
    try:
        right, explanation = at_the_start(step)
        reasons = [worded(step, reason) for reason in step.reasons]
        return asked.but(wording=worded(step, step.question), right=right, reasons=reasons, explanation=explanation)
    except AdlabError as error:
        return asked.but(mistake=str(error))


def with_seed(step: LessonStep, seed: int) -> LessonStep:
    """One student's own version of the step. A comparison gets a run of seeds that the next student does not share."""
    if step.show == "compare":
        return step.model_copy(update={"first_seed": seed * step.seeds % (MAX_SEED - step.seeds)})
    return step.model_copy(update={"experiment": step.experiment.but(seed=seed)})
