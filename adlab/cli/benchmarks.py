"""adlab benchmark and download."""

from pathlib import Path
from typing import Annotated

from typer import Option

from adlab.cli.terminal import progress_bar
from adlab.core.wording import count


def benchmark(
    data: Annotated[list[str] | None, Option(help="A folder of tables, a file or a dataset's key. Repeatable.")] = None,
    detectors: Annotated[str | None, Option(help="Keys joined by commas. The default is every classic one.")] = None,
    steps: Annotated[list[str] | None, Option(help="A chain of steps, or none. Repeat to compare chains.")] = None,
    seeds: Annotated[int, Option(min=1, help="How many seeds, from 0.")] = 3,
    split: str = "normal-only:validation=0",
    anomaly_types: Annotated[str, Option(help="Of real, local, global, dependency and clustered.")] = "real",
    max_rows: Annotated[int, Option(min=20, help="Larger tables are sampled.")] = 10_000,
    timeout: Annotated[float, Option(min=0, help="Seconds for one run.")] = 600,
    out: Annotated[Path, Option(dir_okay=False, help="The results. Runs already there are kept.")] = Path(
        "benchmark.csv"
    ),
    jobs: Annotated[int | None, Option(min=1, help="Processes. The default is one for each core.")] = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="A Dask scheduler to run on.")] = None,
) -> None:
    """Run datasets × preprocessing × detectors × seeds. The default data is the bundled tables."""
    from adlab.benchmarking import runner
    from adlab.datasets.bundled import BUNDLED

    with progress_bar("Benchmarking"):
        table = runner.benchmark(
            data or [entry.key for entry in BUNDLED],
            detectors=detectors.split(",") if detectors else runner.CLASSIC,
            steps=steps or ["standard"],
            seeds=range(seeds),
            split=split,
            anomaly_types=anomaly_types.split(","),
            max_rows=max_rows,
            timeout=timeout,
            out=out,
            jobs=jobs or -1,
            scheduler=scheduler,
        )
    failed = table[table["status"] != "ok"]
    if len(failed) < len(table):
        print(table.pivot_table("roc_auc", "detector", "steps").round(3).to_string())
        print("These are the mean ROC-AUCs.")
    print(f"{out} holds {count(len(table), 'run')}; {len(failed):,} failed.")
    for row in failed.drop_duplicates(["dataset", "message"]).head(10).itertuples():
        print(f"{row.dataset}, {row.detector}: {row.message}")


def download(url: Annotated[str | None, Option(help="A mirror's address. Checksums still apply.")] = None) -> None:
    """Download ADBench's classical sets to your cache."""
    from adlab.datasets import adbench

    with progress_bar("Downloading"):
        print(adbench.download(url.rstrip("/") + "/" if url else adbench.URL))
