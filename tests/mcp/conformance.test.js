// The official conformance scenarios that apply. The others need the suite's own tools, resources or prompts, a
// hosted client metadata document, or the client-credentials grant.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { request } from "node:http";
import { after, describe, test } from "node:test";
import { fileURLToPath } from "node:url";

import { listen, serveHttp } from "./loopdesk.js";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

const serverScenarios = ["server-initialize", "ping", "tools-list", "server-sse-multiple-streams", "dns-rebinding-protection"];
const clientScenarios = [
  "initialize",
  "auth/metadata-default",
  "auth/metadata-var1",
  "auth/scope-from-www-authenticate",
  "auth/scope-from-scopes-supported",
  "auth/scope-omitted-when-undefined",
  "auth/scope-step-up",
  "auth/scope-retry-limit",
  "auth/token-endpoint-auth-basic",
  "auth/token-endpoint-auth-post",
  "auth/token-endpoint-auth-none",
  "auth/resource-mismatch",
  "auth/pre-registration",
  "auth/2025-03-26-oauth-metadata-backcompat",
  "auth/2025-03-26-oauth-endpoint-fallback",
];

// These servers publish an issuer without the path they were found under. RFC 8414 (3.3) forbids using such metadata,
// so the client must find it and stop there, which this version of the suite counts as a failure.
const wrongIssuerScenarios = ["auth/metadata-var2", "auth/metadata-var3"];

function play(...args) {
  const suite = here("node_modules/@modelcontextprotocol/conformance/dist/index.js");
  return new Promise((done) => execFile(process.execPath, [suite, ...args], (error, out, err) => done([error, out + err])));
}

async function passes(...args) {
  const [error, output] = await play(...args);
  assert.ok(!error && /Passed: ([1-9]\d*)\/\1, 0 failed, 0 warnings/.test(output), output);
}

describe("the server", async () => {
  const server = await serveHttp();
  // The suite cannot send a token, so this adds it. A Host or Origin that is not the relay's own passes unchanged.
  const relay = await listen((asked, answer) => {
    const readdress = (value) => value.replace(new URL(relay.url).host, new URL(server.url).host);
    const headers = Object.fromEntries(Object.entries(asked.headers).map(([name, value]) => [name, readdress(value)]));
    const onward = request(server.url, { method: asked.method, headers: { ...headers, authorization: `Bearer ${server.token}` } });
    onward.on("response", (reply) => reply.pipe(answer.writeHead(reply.statusCode, reply.headers)));
    asked.pipe(onward.on("error", () => answer.destroy()));
  });
  after(() => [relay, server].forEach((running) => running.stop()));

  for (const scenario of serverScenarios) test(scenario, () => passes("server", "--url", `${relay.url}/mcp`, "--scenario", scenario));
});

describe("the client", () => {
  const args = ["client", "--command", `node "${here("conformance-client.js")}"`, "--timeout", "120000", "--scenario"];
  for (const scenario of clientScenarios) test(scenario, () => passes(...args, scenario));

  for (const scenario of wrongIssuerScenarios) {
    test(`${scenario} is refused for its issuer`, async () => {
      const [, output] = await play(...args, scenario);
      assert.match(output, /issuer mismatch: expected (http:\S+)\/tenant1, received \1\s/);
    });
  }
});
