// When a change begins and ends, and when the server's threshold may be shown again.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Burst, KEY_PAUSE_MS } from "../../adlab/live/burst.js";
import { isSideways } from "../../adlab/live/drag.js";
import { Outbox } from "../../adlab/live/outbox.js";

test("a finger drags only when it has gone some way, and more across than down", () => {
  assert.ok(isSideways(-20, 5));
  assert.ok(!isSideways(4, 0));
  assert.ok(!isSideways(20, -30));
});

test("a key that is held for longer than the pause is still one change", async () => {
  const pause = () => new Promise((resolve) => setTimeout(resolve, KEY_PAUSE_MS + 20));
  let ends = 0;
  const burst = new Burst(() => ends++);
  burst.extend();
  burst.noteKey(true);
  await pause();
  assert.equal(ends, 0);
  burst.noteKey(false);
  await pause();
  assert.equal(ends, 1);
  burst.end();
  assert.equal(ends, 1);
});

test("a slow server is out of date until it has seen the last move", () => {
  const outbox = new Outbox();
  outbox.acknowledge("session");
  const [first, second] = [outbox.add(), outbox.add()];
  for (const ack of ["session", first, first]) {
    outbox.acknowledge(ack);
    assert.ok(!outbox.isEmpty);
  }
  outbox.acknowledge(second);
  assert.ok(outbox.isEmpty);
});

test("nothing waits for a session that has ended", () => {
  const outbox = new Outbox();
  outbox.acknowledge("old session");
  outbox.add();
  outbox.acknowledge("new session");
  assert.ok(outbox.isEmpty);
});
