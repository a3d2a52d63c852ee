// What the conformance suite runs as "the client": `loopdesk apps connect`, with this script as the user's browser.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";

const { client_id: id, client_secret: secret } = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}");
const registered = id ? ["--client-id", id, "--client-secret"] : [];
const child = spawn(process.env.LOOPDESK, ["--json", "apps", "connect", "Suite", process.argv.at(-1), "--no-browser", ...registered]);
const [closed, complaint] = [once(child, "close"), text(child.stderr)];
child.stdin.end(secret);

for await (const line of createInterface(child.stdout)) {
  await fetch(JSON.parse(line).sign_in).catch(() => {});
}
await closed;
// The suite's servers have tools of their own, so this is as far as a connection can get.
console.error(await complaint);
process.exitCode = (await complaint).includes("does not offer the tools apps and app_api") ? 0 : 1;
