import subprocess
import sys

from benchmarks import (
    classroom,
    commands,
    costly_files,
    defaults,
    in_browser,
    labels,
    moves,
    numerics,
    reading,
    room,
    rule_drag,
    rules,
    series,
    series_cost,
)
from benchmarks.harness import SHARED
from benchmarks.promise import promise

ALL = [
    *(defaults.auto_unlabelled, defaults.auto_labelled, defaults.auto_cost),
    *(moves.drag, moves.views, moves.timeline, moves.playground, rule_drag.rule_drag),
    *(in_browser.start, in_browser.pages),
    *(numerics.scaling, numerics.gaussian, numerics.detectors, commands.runner, numerics.published),
    *(commands.export, reading.reading, costly_files.costly),
    *(labels.supervised, labels.review, labels.used_marks, series.series, series.random_times),
    *(series_cost.series_speed, series_cost.series_memory, series_cost.series_model),
    *(rules.short_rule, rules.short_rule_cost),
    *(classroom.classroom, classroom.memory, room.room),
    promise,
]
WITH_SHARED_DATA = [
    *(defaults.auto_unlabelled, defaults.auto_labelled, commands.runner, numerics.published),
    *(labels.supervised, labels.review, labels.used_marks, series.series, series.random_times, rules.short_rule),
]
BY_NAME = {benchmark.__name__: benchmark for benchmark in ALL}


def run(name: str) -> None:
    if BY_NAME[name] in WITH_SHARED_DATA and not SHARED.is_dir():
        print(f"Skipped {name}: it needs ../shared/data.")
        return
    for line in BY_NAME[name]():
        print(line, flush=True)


if __name__ == "__main__":
    names = sys.argv[1:] or list(BY_NAME)
    if unknown := set(names) - set(BY_NAME):
        sys.exit(f"There is no benchmark {min(unknown)}. Choose from: {' '.join(BY_NAME)}")
    if len(names) == 1:
        run(names[0])
    else:
        # Each gets a new process, because the memory that one has used would count against the next.
        for name in names:
            subprocess.run([sys.executable, "-m", "benchmarks", name], check=True)
