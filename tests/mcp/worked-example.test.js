// Assembly's worked example and error table, played by the official clients. It needs the workspaces Shop, which is
// selected, and Other.

import assert from "node:assert/strict";
import { after, beforeEach, describe, test } from "node:test";

import { connect, generations, run, serveHttp } from "./loopdesk.js";
import { contract, startTracker } from "./project-tracker.js";

const tracker = await startTracker();
const { appId } = tracker;
const [timers] = run("apps", "add", "Time Tracker", "--base-url", tracker.url, "--operation", "GET /timers");
const [{ token }] = run("apps", "token", "add", "Dana");
const [{ token: viewerToken }] = run("apps", "token", "add", "A client", "--viewer");
const remove = { action: "DELETE", appId, path: "projects/prj_482" };

after(() => tracker.stop());

for (const generation of Object.keys(generations)) {
  for (const transport of ["stdio", "http"]) {
    describe(`${generation} over ${transport}`, () => {
      const open = async (t, { flags = [], answer } = {}) => {
        const member = transport === "stdio" ? ["--member", "Dana"] : [];
        const mcp = await connect(generation, transport, { flags: [...member, ...flags], token, answer });
        t.after(mcp.close);
        return mcp;
      };
      beforeEach(() => tracker.reset());

      test("the worked example", async (t) => {
        const mcp = await open(t);
        const { tools } = await mcp.client.listTools();
        const hints = tools.map(({ name, annotations }) => [name, annotations.readOnlyHint, annotations.destructiveHint]);
        assert.deepEqual(hints, [["apps", true, false], ["app_api", false, true]]);

        const { data } = await mcp.json("apps", { action: "list" });
        assert.deepEqual(data.map(({ name }) => name), ["Inbox", "Visitor", "Project Tracker", "Time Tracker"]);
        assert.deepEqual(data[3], { appId: timers.appId, name: "Time Tracker", contractHash: "" });
        const { contractHash } = data[2];
        const operation = (method, path, operationId) => ({ method, path, operationId, origin: "scan+contract" });
        assert.deepEqual(await mcp.json("apps", { action: "retrieve", appId }), {
          appId,
          name: "Project Tracker",
          contractHash,
          operations: [
            operation("GET", "/projects", "listProjects"),
            operation("GET", "/projects/{projectId}", "getProject"),
            operation("PATCH", "/projects/{projectId}", "updateProject"),
            operation("DELETE", "/projects/{projectId}", "deleteProject"),
          ],
        });
        const unless = (tag) => ({ action: "retrieve_contract", appId, "If-None-Match": tag });
        assert.equal(await mcp.text("apps", unless(`"${contractHash}"`)), "304 Not Modified");
        for (const tag of [undefined, contractHash, '"older"']) assert.deepEqual(await mcp.json("apps", unless(tag)), contract);

        const overdue = await mcp.json("app_api", { action: "GET", appId, path: "projects", query: "status=overdue" });
        assert.deepEqual(overdue, [{ id: "prj_481", name: "Acme website redesign", status: "overdue" }]);
        const change = { action: "PATCH", appId, path: "projects/prj_481", body: { status: "completed" }, workspaceId: "Shop" };
        assert.deepEqual(await mcp.json("app_api", change), { ...overdue[0], status: "completed", changedBy: "Dana" });

        const [{ member, client, method, target, status }] = run("apps", "activity", "--limit", "1");
        assert.deepEqual([member, client, method, target, status], ["Dana", `checks ${generation}`, "PATCH", "/projects/prj_481", 200]);
      });

      test("the error table", async (t) => {
        const mcp = await open(t, { flags: ["--rate-limit", "9"] });
        const get = { action: "GET", appId, path: "projects" };
        const invalid = "HTTP 400: Provided request is invalid. Please check the request body and query params.";
        for (const [args, expected] of [
          [{ ...get, appId: "9f1c2d3e" }, "HTTP 404: App not found."],
          [{ ...get, workspaceId: "Other" }, "HTTP 404: App not found."],
          [{ ...get, workspaceId: "Nowhere" }, "HTTP 404: App not found."],
          [{ ...get, path: "projects/{projectId}" }, "HTTP 404: No operation of this app matches the request."],
          [{ ...get, action: "POST" }, "HTTP 404: No operation of this app matches the request."],
          [{ ...get, query: "colour=red" }, invalid],
          [{ action: "PATCH", appId, path: "projects/prj_481", body: { status: "done" } }, invalid],
          [{ ...get, path: "projects/hang-up" }, "HTTP 500: App api request failed. Please try again later."],
          [{ ...get, path: "projects/prj_0" }, 'HTTP 404: {"error":"There is no project prj_0"}'],
          [get, "HTTP 429: Too many requests."],
        ]) {
          assert.equal(await mcp.failure("app_api", args), expected);
        }
        const unpublished = await mcp.failure("apps", { action: "retrieve_contract", appId: timers.appId });
        assert.equal(unpublished, "HTTP 404: This app has not published an API description.");
        assert.deepEqual(tracker.requests, ["GET /projects/hang-up", "GET /projects/prj_0"]);
      });

      test("a DELETE is sent only when the user confirms it", async (t) => {
        const answers = [{ action: "decline" }, { action: "cancel" }, { action: "accept", content: { confirm: false } }];
        const answer = ({ message }) => {
          assert.match(message, /Project Tracker[^]*DELETE \/projects\/prj_482/);
          return answers.shift() ?? { action: "accept", content: { confirm: true } };
        };
        const mcp = await open(t, { answer, flags: ["--allow-delete"] });
        for (let refusals = answers.length; refusals > 0; refusals--) {
          assert.match(await mcp.failure("app_api", remove), /^HTTP 403: The user did not confirm/);
        }
        assert.deepEqual(tracker.requests, []);
        assert.deepEqual(await mcp.json("app_api", remove), { status: 204 });
        assert.deepEqual(tracker.requests, ["DELETE /projects/prj_482"]);
      });

      test("a client that cannot ask needs --allow-delete", async (t) => {
        assert.match(await (await open(t)).failure("app_api", remove), /^HTTP 403: .*--allow-delete/);
        assert.deepEqual(tracker.requests, []);
        assert.deepEqual(await (await open(t, { flags: ["--allow-delete"] })).json("app_api", remove), { status: 204 });
      });
    });
  }
}

describe("HTTP by hand", async () => {
  const server = await serveHttp();
  after(server.stop);
  const meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientInfo": { name: "by hand", version: "1" },
    "io.modelcontextprotocol/clientCapabilities": { elicitation: { form: {} } },
  };
  const post = (headers, params = { arguments: remove }) =>
    fetch(server.url, {
      method: "POST",
      headers: {
        "Content-Type": "application/json",
        Accept: "application/json, text/event-stream",
        "MCP-Protocol-Version": "2026-07-28",
        "Mcp-Method": "tools/call",
        "Mcp-Name": "app_api",
        ...headers,
      },
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "app_api", _meta: meta, ...params } }),
    });
  const bearer = (token) => ({ Authorization: `Bearer ${token}` });

  test("it takes a member's token, and no other page's Origin", async () => {
    const [{ token: revoked }] = run("apps", "token", "add", "Leaver");
    assert.equal((await post(bearer(revoked))).status, 200);
    run("apps", "token", "revoke", "Leaver");
    for (const headers of [{}, bearer(""), bearer("guess"), bearer(revoked)]) assert.equal((await post(headers)).status, 401);
    for (const Origin of ["https://shop.example", "http://localhost:1", "null"]) {
      assert.equal((await post({ ...bearer(token), Origin })).status, 403);
    }
    const viewer = await post(bearer(viewerToken));
    const refusal = "HTTP 403: A viewer's credential cannot call another app through the platform API.";
    assert.deepEqual([viewer.status, await viewer.text()], [403, refusal]);
  });

  test("a confirmation counts once, and for its own call only", async () => {
    tracker.reset();
    const ask = async (params) => (await (await post(bearer(token), params)).json()).result;
    const inputResponses = { confirm: { action: "accept", content: { confirm: true } } };
    const confirmed = async (requestState, args = remove) => (await ask({ arguments: args, inputResponses, requestState })).resultType;

    assert.equal(await confirmed(undefined), "input_required");
    assert.equal(await confirmed((await ask()).requestState, { ...remove, path: "projects/prj_481" }), "input_required");
    const { requestState } = await ask();
    assert.deepEqual([await confirmed(requestState), await confirmed(requestState)], ["complete", "input_required"]);
    assert.deepEqual(tracker.requests, ["DELETE /projects/prj_482"]);
  });
});
