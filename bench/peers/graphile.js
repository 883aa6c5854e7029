// Queues so many jobs that do nothing, and works them off in batches of a size. Prints how many it did in a second.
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

await utils.migrate();
await query(`SELECT count(*) FROM graphile_worker.add_jobs(ARRAY(
  SELECT ('bench', json_build_object('id', n), NULL, NULL, NULL, NULL, NULL, NULL)::graphile_worker.job_spec
  FROM generate_series(1, ${jobs}) n))`);
// Its plans are poor without statistics.
await query("VACUUM ANALYZE graphile_worker._private_jobs");

let received = 0;
const full = new AbortController();
const began = performance.now();
const runner = await run({
  ...shared,
  noHandleSignals: true,
  taskList: {
    bench: async () => {
      if (++received === jobs) full.abort();
    },
  },
  preset: {
    worker: {
      concurrentJobs: 24,
      maxPoolSize: 16,
      localQueue: { size: batch },
      completeJobBatchDelay: 0,
      failJobBatchDelay: 0,
    },
  },
});
await new Promise((resolve) => full.signal.addEventListener("abort", resolve));
while ((await query("SELECT 1 FROM graphile_worker._private_jobs LIMIT 1")).length > 0);
const rate = (jobs * 1000) / (performance.now() - began);
await runner.stop();
await utils.release();
console.log(rate);
