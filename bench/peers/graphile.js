// Queues so many jobs that do nothing, and works them off in batches of a size. Prints how many it did in a second.
import assert from "node:assert/strict";
import { once } from "node:events";
import { Logger, makeWorkerUtils, run } from "graphile-worker";

const [jobs, batch] = process.argv.slice(2).map(Number);
const shared = { connectionString: process.env.DATABASE_URL, logger: new Logger(() => () => {}) };
const utils = await makeWorkerUtils(shared);

/**
 * @param {string} text
 * @returns {Promise<Record<string, unknown>[]>}
 */
async function query(text) {
  return (await utils.withPgClient((client) => client.query(text))).rows;
}

/**
 * Its start-up is left out: the clock runs from its first job.
 * @param {number} count
 * @returns {Promise<number>} jobs a second
 */
async function drain(count) {
  await query(`SELECT count(*) FROM graphile_worker.add_jobs(ARRAY(
    SELECT ('bench', json_build_object('id', n), NULL, NULL, NULL, NULL, NULL, NULL)::graphile_worker.job_spec
    FROM generate_series(1, ${count}) n))`);
  // Its plans are poor without statistics.
  await query("VACUUM ANALYZE graphile_worker._private_jobs");
  let [received, began] = [0, 0];
  const full = new AbortController();
  const isFull = once(full.signal, "abort");
  const bench = async () => {
    began ||= performance.now();
    if (++received === count) full.abort();
  };
  const worker = {
    concurrentJobs: 24,
    maxPoolSize: 16,
    localQueue: { size: batch },
    completeJobBatchDelay: 0,
    failJobBatchDelay: 0,
  };
  const runner = await run({ ...shared, noHandleSignals: true, taskList: { bench }, preset: { worker } });
  await isFull;
  // This waits for the last completions to be committed.
  await runner.stop();
  const rate = (count * 1000) / (performance.now() - began);
  assert.deepEqual(await query("SELECT 1 FROM graphile_worker._private_jobs LIMIT 1"), []);
  return rate;
}

await utils.migrate();
// Lets Node compile its code.
await drain(5000);
console.log(await drain(jobs));
await utils.release();
