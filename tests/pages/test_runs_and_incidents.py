import numpy as np
import pandas as pd


def run_file(day):
    flow = 30 + np.sin(np.arange(300) / 3) + np.random.default_rng(day).normal(0, 0.1, 300)
    table = pd.DataFrame({"time": pd.date_range(f"2024-03-{day}", periods=300, freq="s"), "Flow": flow})
    return f"day {day}.csv", table.to_csv(index=False).encode(), "text/csv"


def test_runs_are_one_upload_to_which_incidents_can_be_added(visit):
    visitor = visit("data").set("CSV, Excel", [run_file(14), run_file(13)])
    assert visitor.experiment.file.files == ("day 13.csv", "day 14.csv")
    visitor.go_to("data", visitor.query | {"show-telling": "1", "tell": "incidents"})
    visitor.upload("tickets.csv", b"start,end\n2024-03-14 00:03:00,2024-03-14 00:03:09\n", "A table with the start")
    assert "to 2024-03-14 00:03:09 was a fault" in visitor.reloaded().text
    assert "10 anomalies" in visitor.text
    visitor.open("threshold").unfold("runs", "events").set("Only after it has lasted", 7)
    assert visitor.experiment.lasts == 7
    assert "Normal rows flagged" in visitor.text
    assert not visitor.open("data").click("Remove").experiment.knowledge.stretches
