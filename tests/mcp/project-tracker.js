// A Project Tracker to play the worked example against.

import { writeFileSync } from "node:fs";
import { text } from "node:stream/consumers";

import { listen, run } from "./loopdesk.js";

const status = { type: "string", enum: ["active", "overdue", "completed"] };
const change = { type: "object", properties: { status }, additionalProperties: false };

export const contract = {
  openapi: "3.1.0",
  info: { title: "Project Tracker", version: "1" },
  paths: {
    "/projects": { get: { operationId: "listProjects", parameters: [{ name: "status", in: "query", schema: status }] } },
    "/projects/{projectId}": {
      parameters: [{ name: "projectId", in: "path", required: true, schema: { type: "string" } }],
      get: { operationId: "getProject" },
      patch: { operationId: "updateProject", requestBody: { content: { "application/json": { schema: change } } } },
      delete: { operationId: "deleteProject" },
    },
  },
};

/** Serves the app and registers it. `requests` gathers what it is sent. */
export async function startTracker() {
  const tracker = {
    reset() {
      this.requests = [];
      this.projects = [
        { id: "prj_481", name: "Acme website redesign", status: "overdue" },
        { id: "prj_482", name: "Spring catalogue", status: "active" },
      ];
    },
  };
  const server = await listen(async (request, response) => {
    const url = new URL(request.url, "http://127.0.0.1");
    const send = (code, body) => response.writeHead(code).end(JSON.stringify(body));
    const id = url.pathname.split("/")[2];
    const project = tracker.projects.find((known) => known.id === id);
    tracker.requests.push(`${request.method} ${request.url}`);
    if (request.headers.authorization !== "Bearer tracker-key") return send(401, { error: "Who are you?" });
    if (id === "hang-up") return request.socket.destroy();
    if (!id) return send(200, tracker.projects.filter((known) => known.status === url.searchParams.get("status")));
    if (!project) return send(404, { error: `There is no project ${id}` });
    if (request.method === "DELETE") return send(204);
    if (request.method === "PATCH") {
      Object.assign(project, JSON.parse(await text(request)), { changedBy: request.headers["x-loopdesk-member"] });
    }
    send(200, project);
  });
  tracker.reset();
  process.env.TRACKER_KEY = "tracker-key";
  writeFileSync("tracker.json", JSON.stringify(contract));
  const flags = ["--base-url", server.url, "--openapi", "tracker.json", "--credential-env", "TRACKER_KEY"];
  const [{ appId }] = run("apps", "add", "Project Tracker", ...flags);
  return Object.assign(tracker, server, { appId });
}
