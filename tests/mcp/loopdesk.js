// The `loopdesk` command named by LOOPDESK, and the official clients of both protocol generations connected to it.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { createInterface } from "node:readline";

import * as stateless from "@modelcontextprotocol/client";
import * as statelessStdio from "@modelcontextprotocol/client/stdio";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";

export const program = process.env.LOOPDESK;

export const generations = {
  "2025-11-25": { Client, Stdio: StdioClientTransport, Http: StreamableHTTPClientTransport, elicit: ElicitRequestSchema },
  "2026-07-28": {
    Client: stateless.Client,
    Stdio: statelessStdio.StdioClientTransport,
    Http: stateless.StreamableHTTPClientTransport,
    elicit: "elicitation/create",
    options: { versionNegotiation: { mode: { pin: "2026-07-28" } } },
  },
};

/** Runs a command to its end, and gives its JSON lines. */
export function run(...args) {
  const lines = execFileSync(program, ["--json", ...args], { encoding: "utf8" }).split("\n");
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}

/** Starts `mcp --http`. Gives its URL, the token for this run if it made one, and a way to stop it. */
export async function serveHttp(...flags) {
  const child = spawn(program, ["--json", "mcp", "--http", "127.0.0.1:0", ...flags], { stdio: ["ignore", "pipe", "inherit"] });
  for await (const line of createInterface(child.stdout)) {
    return { ...JSON.parse(line), stop: () => child.kill() };
  }
  throw new Error("the server did not start");
}

/** With `answer`, the client can ask its user, who answers so. */
export async function connect(generation, transport, { flags = [], token, answer } = {}) {
  const { Client, Stdio, Http, elicit, options } = generations[generation];
  const capabilities = answer ? { elicitation: { form: {} } } : {};
  const client = new Client({ name: "checks", version: generation }, { capabilities, ...options });
  if (answer) client.setRequestHandler(elicit, ({ params }) => answer(params));
  const server = transport === "http" ? await serveHttp(...flags) : undefined;
  const headers = { Authorization: `Bearer ${token ?? server?.token}` };
  const close = () => client.close().finally(() => server?.stop());
  const wire = server
    ? new Http(new URL(server.url), { requestInit: { headers } })
    : new Stdio({ command: program, args: ["mcp", ...flags], env: process.env });
  await client.connect(wire).catch((error) => close().then(() => Promise.reject(error)));

  const text = async (name, args) => {
    const result = await client.callTool({ name, arguments: args });
    return { text: result.content[0].text, failed: result.isError === true };
  };
  const expecting = (failure, read) => async (name, args) => {
    const reply = await text(name, args);
    if (reply.failed !== failure) throw new Error(`unexpected reply: ${reply.text}`);
    return read(reply.text);
  };
  return { client, close, text: expecting(false, String), json: expecting(false, JSON.parse), failure: expecting(true, String) };
}

/** Serves `handler` on a free loopback port. */
export async function listen(handler) {
  const server = createServer({ noDelay: true }, handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, stop: () => server.close().closeAllConnections() };
}
