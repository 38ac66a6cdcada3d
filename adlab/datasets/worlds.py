"""Generated tables of real kinds: sensor logs, patient records and card payments."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from adlab.core.catalogue import Entry
from adlab.datasets.dataset import Dataset, as_features
from adlab.datasets.generated import CREDIT, TWIN
from adlab.datasets.nouns import Nouns

NO_CAUSE = "none"
NOUNS = {
    "sensor-stream": Nouns.of("moments", "faulty", "normal"),
    "patient-records": Nouns.of("records", "wrong", "correct"),
    "transactions": Nouns.of("payments", "fraudulent", "honest"),
    "cards": Nouns.of("payments", "fraudulent", "honest"),
    "water-flow": Nouns.of("hours", "faulty", "normal"),
}


def sensor_stream(rng: Generator) -> pd.DataFrame:
    """Generates the signals of a vehicle.

    The first third is free of events. Severity is the harm of an event, which is not how loud it is.
    """
    steps = np.arange(9000)
    speed = 50 + 12 * np.sin(steps / 70) + 6 * np.sin(steps / 23)
    steering = 8 * np.sin(steps / 37)
    signals = {"Speed": speed, "Wheel speed": speed, "Steering": steering, "Yaw": steering, "Vibration": 0 * speed}
    table = pd.DataFrame({name: values + rng.normal(0, 0.7, len(steps)) for name, values in signals.items()})
    table = table.assign(Time=steps, Severity=0.0, Cause=NO_CAUSE)
    events: list[tuple[str, int, str, Callable[[int], Any]]] = [
        ("rough road", 1, "Vibration", lambda length: rng.normal(0, 2.5, length)),
        ("wheel slip", 3, "Wheel speed", lambda length: -np.linspace(1, 7, length)),
        ("rough road", 1, "Vibration", lambda length: rng.normal(0, 2.5, length)),
        ("skid", 10, "Yaw", lambda length: rng.choice([-1, 1]) * np.linspace(0.5, 3, length)),
    ]
    for number, start in enumerate(range(3100, 8800, 290)):
        cause, severity, sensor, disturbance = events[number % len(events)]
        rows = start + rng.integers(100) + np.arange(rng.integers(40, 80))
        table.loc[rows, sensor] += disturbance(len(rows))
        table.loc[rows, ["Severity", "Cause"]] = severity, cause
    return table


def patient_records(rng: Generator) -> pd.DataFrame:
    size = 1500
    female, age = rng.random(size) < 0.5, rng.integers(18, 90, size)
    height, diastolic = rng.normal(np.where(female, 164, 177), 6), rng.normal(70 + age / 6, 8)
    columns = {
        "Age": age,
        "Sex": np.where(female, "female", "male"),
        "Height (cm)": height.round(),
        "Weight (kg)": (rng.normal(25, 3, size) * (height / 100) ** 2).round(1),
        "Systolic": (diastolic + rng.normal(35 + age / 5, 7)).round(),
        "Diastolic": diastolic.round(),
        "Ward": np.where(
            female & (age < 45) & (rng.random(size) < 0.4), "maternity", rng.choice(["general", "surgery"], size)
        ),
    }
    table = pd.DataFrame(columns).assign(Cause=NO_CAUSE)
    faults: list[tuple[str, int, Callable[[pd.DataFrame], pd.DataFrame]]] = [
        ("weight in pounds", 45, lambda rows: rows.assign(**{"Weight (kg)": (rows["Weight (kg)"] * 2.205).round(1)})),
        ("height in inches", 20, lambda rows: rows.assign(**{"Height (cm)": (rows["Height (cm)"] / 2.54).round()})),
        ("pressures swapped", 10, lambda rows: rows.assign(Systolic=rows["Diastolic"], Diastolic=rows["Systolic"])),
        ("default birth year", 6, lambda rows: rows.assign(Age=125)),
        ("wrong ward", 4, lambda rows: rows.assign(Sex="male", Ward="maternity", Age=rows["Age"].clip(lower=70))),
    ]
    for cause, count, fault in faults:
        rows = rng.choice(table.index[table["Cause"] == NO_CAUSE], count, replace=False)
        table.loc[rows] = fault(table.loc[rows]).assign(Cause=cause)
    return table


def transactions(rng: Generator) -> pd.DataFrame:
    """Generates payments at four kinds of shop.

    Fraud would be ordinary at another kind of shop. From day 60, people travel and spend more.
    """
    size = 6000
    day, shop, fraud = np.sort(rng.uniform(0, 120, size)), rng.integers(4, size=size), rng.random(size) < 0.025
    drift = np.clip((day - 60) / 60, 0, 1)
    amount = np.array([6, 40, 60, 300])[shop] * np.where(fraud & (shop < 3), 5, 1) * rng.lognormal(0.7 * drift, 0.35)
    hour = np.array([10, 16, 13, 15])[shop] + rng.normal(0, 2.2, size) + np.where(fraud & (shop == 3), -8, 0)
    distance = np.array([2, 3, 15, 8])[shop] * np.where(fraud, 2.5, 1) * rng.lognormal(drift, 0.5)
    columns = {
        "Day": day.round(3),
        "Shop": np.array(["café", "groceries", "fuel", "electronics"])[shop],
        "Amount": amount.round(2),
        "Hour": hour.clip(0, 23.9).round(1),
        "Distance from home (km)": distance.round(1),
        "Cause": np.where(fraud, "fraud", NO_CAUSE),
    }
    return pd.DataFrame(columns)


def card_payments(rng: Generator) -> pd.DataFrame:
    """Generates payments by card.

    Each card has its own usual amount. Fraud is five times that, which is ordinary for many other cards.
    """
    size, cards = 6000, 120
    card, fraud = rng.integers(cards, size=size), rng.random(size) < 0.01
    amount = rng.lognormal(3.5, 1.2, cards)[card] * rng.lognormal(0, 0.25, size) * np.where(fraud, 5, 1)
    columns = {"Card": [f"C{number + 1:03}" for number in card], "Amount": amount.round(2)}
    return pd.DataFrame(columns | {"Cause": np.where(fraud, "fraud", NO_CAUSE)})


def water_flow(rng: Generator) -> pd.DataFrame:
    """Generates twelve weeks of water flow, by the hour. Each incident stays within an ordinary day's range."""
    times = pd.date_range("2024-01-01", periods=12 * 7 * 24, freq="h")
    daytime = np.clip(np.sin((times.hour.to_numpy() - 5) / 18 * np.pi), 0, None)
    flow = 30 + 70 * daytime * np.where(times.day_of_week < 5, 1, 0.6)
    cause = np.full(len(times), NO_CAUSE, object)
    for number, day in enumerate(range(3, 84, 5)):
        name, hour, change = ("night leak", 0, 25) if number % 2 else ("closed valve", 11, -30)
        rows = 24 * day + hour + np.arange(rng.integers(4, 7))
        flow[rows] += change
        cause[rows] = name
    return pd.DataFrame({"Time": times, "Flow": flow + rng.normal(0, 3, len(times)), "Cause": cause.astype(str)})


def _world(
    key: str,
    title: str,
    row: str,
    anomaly: str,
    draw: Callable[[Generator], pd.DataFrame],
    time: str = "",
    group: str = "",
) -> Entry[Dataset]:
    def build(twin: int) -> Dataset:
        table = draw(np.random.default_rng(twin))
        table = table.round(dict.fromkeys(table.select_dtypes("number"), 3))
        return Dataset(
            title,
            table,
            as_features(table.drop(columns=[time, group, "Severity", "Cause"], errors="ignore")),
            (table["Cause"] != NO_CAUSE).to_numpy(np.int8),
            row,
            anomaly,
            CREDIT,
            nouns=NOUNS[key],
            time=table.get(time),
            group=table.get(group or "Sex"),
            causes=table["Cause"] if table["Cause"].nunique() > 2 else None,
            severity=table["Severity"].to_numpy() if "Severity" in table else None,
        )

    return Entry(key, title, f"Generated. A row is {row}. An anomaly is {anomaly}.", build, (TWIN,))


WORLDS = [
    _world(
        "sensor-stream",
        "Sensor stream (generated)",
        "a moment of a drive",
        "rough road, wheel slip or a skid",
        sensor_stream,
        "Time",
    ),
    _world(
        "patient-records",
        "Patient records (generated)",
        "a patient's record",
        "one of five entry errors",
        patient_records,
    ),
    _world("transactions", "Transactions (generated)", "a card payment", "fraud", transactions, "Day"),
    _world("cards", "Card payments (generated)", "a card payment", "fraud", card_payments, group="Card"),
    _world(
        "water-flow",
        "Water flow (generated)",
        "an hour at a water meter",
        "a leak or a closed valve",
        water_flow,
        "Time",
    ),
]
