// Workflows of four steps that do nothing, so many at a time for so many seconds. Prints how many ended in a second.
import { DBOS } from "@dbos-inc/dbos-sdk";

const [atATime, seconds] = process.argv.slice(2).map(Number);

const workflow = DBOS.registerWorkflow(
  async () => {
    for (const name of ["a", "b", "c", "d"]) {
      await DBOS.runStep(async () => null, { name });
    }
  },
  { name: "empty" },
);

/**
 * @param {number} milliseconds
 * @returns {Promise<number>} workflows a second
 */
async function crowd(milliseconds) {
  const began = performance.now();
  let ended = 0;
  const caller = async () => {
    while (performance.now() - began < milliseconds) {
      await workflow();
      ended += 1;
    }
  };
  await Promise.all(Array.from({ length: atATime }, caller));
  return (ended * 1000) / (performance.now() - began);
}

DBOS.setConfig({
  name: "bench",
  systemDatabaseUrl: process.env.DATABASE_URL,
  systemDatabasePoolSize: 16,
  logLevel: "error",
});
await DBOS.launch();
// Lets it open its connections, and Node compile its code.
await crowd(1000);
const rate = await crowd(seconds * 1000);
await DBOS.shutdown();
console.log(rate);
