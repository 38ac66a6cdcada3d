import sys

from benchmarks import classroom, commands, costly_files, defaults, in_browser, labels, numerics, reading, room, series
from benchmarks.harness import SHARED

ALL = [
    *(defaults.auto_unlabelled, defaults.auto_labelled, defaults.auto_cost),
    *(in_browser.drag, in_browser.views, in_browser.timeline, in_browser.start, in_browser.pages),
    *(numerics.scaling, numerics.gaussian, numerics.detectors, commands.runner, numerics.published),
    *(commands.export, reading.reading, costly_files.costly),
    *(labels.supervised, labels.review, series.series, series.random_times),
    *(classroom.classroom, classroom.memory, room.room),
]
WITH_SHARED_DATA = [
    *(defaults.auto_unlabelled, defaults.auto_labelled, commands.runner, numerics.published),
    *(labels.supervised, labels.review, series.series, series.random_times),
]

if __name__ == "__main__":
    by_name = {benchmark.__name__: benchmark for benchmark in ALL}
    if unknown := set(sys.argv[1:]) - set(by_name):
        sys.exit(f"There is no benchmark {min(unknown)}. Choose from: {' '.join(by_name)}")
    for name in sys.argv[1:] or by_name:
        if by_name[name] in WITH_SHARED_DATA and not SHARED.is_dir():
            print(f"Skipped {name}: it needs ../shared/data.")
            continue
        for line in by_name[name]():
            print(line, flush=True)
