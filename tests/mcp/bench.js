// What an app_api call costs over the same request sent directly, through the official clients.
//
//   LOOPDESK=target/release/loopdesk node tests/mcp/bench.js [CALLS]

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";

const calls = Number(process.argv[2] ?? 2000);
const folder = mkdtempSync(join(tmpdir(), "loopdesk-bench-"));
Object.assign(process.env, { LOOPDESK: resolve(process.env.LOOPDESK), LOOPDESK_HOME: join(folder, "home") });
process.chdir(folder);
const { connect, generations, run } = await import("./loopdesk.js");
const { startTracker } = await import("./project-tracker.js");

// An archive is the one kind of workspace that needs no server.
const thread = { id: "497f6eca-6276-4993-bfeb-53cbbbba6f08", origin: "widget", status: "open", response_mode: "ai" };
writeFileSync("one.jsonl", JSON.stringify({ ...thread, created_at: "2026-09-05T10:16:00Z", messages: [] }));
run("import", "one.jsonl", "--workspace", "Bench");
const tracker = await startTracker();

const direct = () =>
  new Promise((done) => get(`${tracker.url}/projects?status=overdue`, { headers: { authorization: "Bearer tracker-key" } }, done))
    .then(text)
    .then(JSON.parse);

async function time(work, samples) {
  const start = performance.now();
  await work();
  samples.push(performance.now() - start);
}

const at = (samples, share) => Number(samples.toSorted((a, b) => a - b)[Math.ceil(samples.length * share) - 1].toFixed(3));

for (const generation of Object.keys(generations)) {
  for (const transport of ["stdio", "http"]) {
    const mcp = await connect(generation, transport, { flags: ["--rate-limit", "0"] });
    const call = () => mcp.json("app_api", { action: "GET", appId: tracker.appId, path: "projects", query: "status=overdue" });
    const [plain, bridged] = [[], []];
    // In turns, so that both meet the same load. The first tenth warms up.
    for (let round = -calls / 10; round < calls; round++) {
      await time(direct, round < 0 ? [] : plain);
      await time(call, round < 0 ? [] : bridged);
    }
    const [direct_ms, app_api_ms] = [at(plain, 0.5), at(bridged, 0.5)];
    const added_ms = Number((app_api_ms - direct_ms).toFixed(3));
    console.log(JSON.stringify({ generation, transport, direct_ms, app_api_ms, added_ms, app_api_p95_ms: at(bridged, 0.95) }));
    await mcp.close();
  }
}
tracker.stop();
rmSync(folder, { recursive: true });
