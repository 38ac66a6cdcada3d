"""Finds the rule with the best merit: its F1, less a price for each condition."""

import numpy as np

from adlab.core.arrays import Ints
from adlab.detectors.short_rule.conditions import Bits, Candidates, Clause, Sample, counted, packed

LEAST_PRICE = 0.006  # in F1
PRICE_IN_ANOMALIES = 0.7  # With few anomalies, a small gain is luck, so the price is higher.
SEPARATION_BONUS = 1.0  # as a share of the price. Of two columns that fit alike, the clearer one holds on new rows
RECALL_WEIGHTS = (1, 4, 16)  # what a miss costs against a false alarm. The search keeps one clause for each
MOST_ROUNDS = 3

Numbers = tuple[int, ...]  # a clause, as the positions of its conditions among the candidates
Clauses = list[Numbers]


class Search:
    def __init__(self, found: Candidates, sample: Sample, most_clauses: int, most_conditions: int) -> None:
        self.found, self.sample = found, sample
        self.most_clauses, self.most_conditions = most_clauses, most_conditions
        price = max(LEAST_PRICE, min(0.1, PRICE_IN_ANOMALIES / len(sample.anomalies)))
        self.prices = price * (1 + SEPARATION_BONUS * (0.5 - found.separation))
        self.all_anomalies = packed(np.ones(len(sample.anomalies), bool))
        self.all_normal_rows = packed(np.ones(len(sample.normal_rows), bool))

    def best_rule(self) -> list[Clause]:
        """Adds one clause at a time, and after each looks again at all conditions."""
        rule: Clauses = []
        while len(rule) < self.most_clauses:
            longer = max((self._improved([*rule, clause]) for clause in self._next_clauses(rule)), key=self._merit)
            if self._merit(longer) <= self._merit(rule):
                break
            is_longer, rule = len(longer) > len(rule), longer
            if not is_longer:
                break
        if self._f1(rule) <= self._f1([()]):  # A clause without conditions flags everything.
            return []
        rule.sort(key=lambda clause: -counted(self._meeting(clause)[0]))
        return [[self.found.conditions[number] for number in clause] for clause in rule]

    def _meeting(self, clause: Numbers) -> tuple[Bits, Bits]:
        anomalies, normal_rows = self.all_anomalies, self.all_normal_rows
        for number in clause:
            anomalies = anomalies & self.found.anomalies[number]
            normal_rows = normal_rows & self.found.normal_rows[number]
        return anomalies, normal_rows

    def _flagged(self, rule: Clauses) -> tuple[Bits, Bits]:
        anomalies, normal_rows = np.zeros_like(self.all_anomalies), np.zeros_like(self.all_normal_rows)
        for its_anomalies, its_normal_rows in map(self._meeting, rule):
            anomalies |= its_anomalies
            normal_rows |= its_normal_rows
        return anomalies, normal_rows

    def _f1(self, rule: Clauses) -> float:
        return float(self.sample.f1(*map(counted, self._flagged(rule))))

    def _merit(self, rule: Clauses) -> float:
        return self._f1(rule) - sum(self.prices[number] for clause in rule for number in clause)

    def _with_each_condition(self, others: Clauses, clause: Numbers) -> tuple[Ints, Ints]:
        """The whole rule's catches and false alarms, for each condition that could join the clause."""
        tables = (self.found.anomalies, self.found.normal_rows)
        caught, false_alarms = (
            counted(flagged) + counted(table & (meeting & ~flagged))
            for table, flagged, meeting in zip(tables, self._flagged(others), self._meeting(clause), strict=True)
        )
        return caught, false_alarms

    def _next_clauses(self, rule: Clauses) -> Clauses:
        """A beam search for a further clause. Returns the best of each length."""
        best_of_length: Clauses = []
        beam: Clauses = [()]
        for _ in range(self.most_conditions):
            caught, false_alarms = np.stack([self._with_each_condition(rule, clause) for clause in beam], axis=1)
            kept = []
            # A later condition can remove false alarms but never add a catch, so wide clauses are kept too.
            for recall_weight in RECALL_WEIGHTS:
                misses = len(self.sample.anomalies) - caught
                errors = (recall_weight * misses + self.sample.weight * false_alarms) / (1 + recall_weight)
                merits = caught / (caught + errors) - self.prices
                parent, number = np.unravel_index(np.argmax(merits), merits.shape)
                kept.append((*beam[parent], int(number)))
            beam = list(dict.fromkeys(kept))
            best_of_length += beam
        return best_of_length

    def _improved(self, rule: Clauses) -> Clauses:
        """Swaps each condition for the best one in its place, and drops what does not pay its price."""
        for _ in range(MOST_ROUNDS):
            before = rule
            for place in range(len(rule)):
                others, clause = rule[:place] + rule[place + 1 :], rule[place]
                for position in range(len(clause)):
                    rest = clause[:position] + clause[position + 1 :]
                    merits = self.sample.f1(*self._with_each_condition(others, rest)) - self.prices
                    clause = (*rest[:position], int(np.argmax(merits)), *rest[position:])
                rule = [*others[:place], clause, *others[place:]]
            rule = self._pruned(rule)
            if rule == before:
                break
        return rule

    def _pruned(self, rule: Clauses) -> Clauses:
        shorter = []
        for place, clause in enumerate(rule):
            shorter.append(rule[:place] + rule[place + 1 :])
            for position in range(len(clause) if len(clause) > 1 else 0):
                shorter.append([*rule[:place], clause[:position] + clause[position + 1 :], *rule[place + 1 :]])
        best = max(shorter, key=self._merit, default=rule)
        return self._pruned(best) if self._merit(best) > self._merit(rule) else rule
