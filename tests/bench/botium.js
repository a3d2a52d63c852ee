// Botium's side of the scenario benchmark: every conversation at once, through the least connector that the API allows.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import botium from "botium-core";

const POLL_EVERY_MS = 100;
const [scenarios, turns] = process.argv.slice(2).map((argument) => JSON.parse(argument));
const { LOOPDESK_BASE_URL: base, LOOPDESK_AGENT: agent, LOOPDESK_API_KEY: key } = process.env;

async function api(path, body) {
  const response = await fetch(`${base}/agents/${agent}/conversations${path}`, {
    method: body ? "POST" : "GET",
    headers: { authorization: `Bearer ${key}`, accept: "application/json", "content-type": "application/json" },
    body: JSON.stringify(body),
  });
  assert.ok(response.ok, `HTTP ${response.status}`);
  return (await response.json()).data;
}

function connector({ queueBotSays }) {
  let conversation;
  return {
    async Start() {
      conversation = await api("", {});
    },
    async UserSays({ messageText }) {
      const sent = await api(`/${conversation.id}/messages`, { content: messageText });
      let last = sent;
      while (last.id === sent.id) {
        await sleep(POLL_EVERY_MS);
        last = (await api(`/${conversation.id}/messages`)).at(-1);
      }
      queueBotSays({ sender: "bot", messageText: last.content });
    },
  };
}

async function converse() {
  const container = await new botium.BotDriver({ CONTAINERMODE: connector }).Build();
  await container.Start();
  for (const [said, heard] of turns) {
    await container.UserSaysText(said);
    assert.match(await container.WaitBotSaysText(), new RegExp(heard, "i"));
  }
  await container.Stop();
  await container.Clean();
}

await Promise.all(Array.from({ length: scenarios }, converse));
