// An agent that does what its prompt says: the last block is a JSON list of steps, each [name, ...arguments].
// It logs every message to PID.log in its folder. Its flags: load, signed-out, forgetful.
// It offers the sign-ins in the file `methods`. Only one with the id `good` in it signs it in.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { appendFileSync, existsSync, readFileSync, writeSync } from "node:fs";
import { Readable, Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import * as acp from "@agentclientprotocol/sdk";

const flags = new Set(process.argv.slice(2));
const sessions = new Map();
const log = (entry) => appendFileSync(`${process.pid}.log`, `${JSON.stringify(entry)}\n`);
const chunk = (sessionUpdate, text) => ({ sessionUpdate, content: { type: "text", text } });

function stepsFor(client, sessionId, cancelled) {
  const update = (update) => client.notify("session/update", { sessionId, update });
  const say = (text) => update(chunk("agent_message_chunk", text));
  const withdrawal = new AbortController();
  const asked = [];
  return {
    update,
    say,
    think: (text) => update(chunk("agent_thought_chunk", text)),
    count: (upTo) => Promise.all(Array.from({ length: upTo }, (_, number) => say(`${number} `))),
    ask(toolCall, kinds) {
      const options = kinds.map((kind) => (kind.kind ? kind : { kind, name: kind, optionId: `my-${kind}` }));
      const answer = client.request("session/request_permission", { sessionId, toolCall, options }, { cancellationSignal: withdrawal.signal });
      asked.push(answer.then(({ outcome }) => outcome.optionId ?? outcome.outcome, () => "withdrawn"));
    },
    answers: async () => say((await Promise.all(asked)).join()),
    withdraw: () => withdrawal.abort(),
    request: (method, params) => client.request(method, { sessionId, ...params }).catch((error) => say(`${error.code} `)),
    async gate(file) {
      while (!existsSync(file)) await sleep(5);
    },
    cancelled: () => cancelled,
    hang: () => new Promise(() => {}),
    stderr: (text) => writeSync(2, `${text}\n`),
    stdout: (text, times = 1) => process.stdout.write(`${text.repeat(times)}\n`),
    child: () => log({ child: spawn("sleep", ["600"], { stdio: "ignore" }).pid }),
    daemon: () => log({ daemon: spawn("sleep", ["600"], { stdio: ["ignore", "inherit", "ignore"], detached: true }).pid }),
    exit: (status) => process.exit(status),
    expire() {
      if (!flags.has("renewed")) throw acp.RequestError.authRequired();
    },
    fail: (message) => Promise.reject(new acp.RequestError(-32603, message)),
  };
}

async function prompt({ params: { sessionId, prompt }, client }) {
  if (!sessions.has(sessionId)) throw acp.RequestError.resourceNotFound(sessionId);
  const steps = stepsFor(client, sessionId, new Promise((resolve) => sessions.set(sessionId, resolve)));
  const script = prompt.at(-1).text?.match(/^(?:\w+: )?(\[\[.*)$/)?.[1];
  for (const [name, ...values] of script ? JSON.parse(script) : [["say", "Heard."]]) {
    if (name === "end") return values[0];
    await steps[name](...values);
  }
  return { stopReason: "end_turn" };
}

function logged(direction) {
  return new TransformStream({
    transform(message, stream) {
      log({ [direction]: message });
      stream.enqueue(message);
    },
  });
}

log({ env: process.env });
const stdio = acp.ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin));
const outgoing = logged("said");
outgoing.readable.pipeTo(stdio.writable).catch(() => {});
process.stdin.on("end", () => process.exit());

acp
  .agent({ name: "scripted" })
  .onRequest("initialize", () => ({
    protocolVersion: acp.PROTOCOL_VERSION,
    authMethods: existsSync("methods") ? JSON.parse(readFileSync("methods")) : [],
    agentCapabilities: {
      loadSession: flags.has("load"),
      sessionCapabilities: { close: {} },
    },
  }))
  .onRequest("authenticate", async ({ params: { methodId } }) => {
    if (methodId === "browser") await new Promise(() => {});
    if (!methodId.includes("good")) throw new acp.RequestError(-32603, `No such key: ${process.env.AGENT_KEY}`);
    while (methodId.includes("slow") && !existsSync("signed")) await sleep(5);
    flags.add("renewed").delete("signed-out");
    return {};
  })
  .onRequest("session/new", () => {
    if (flags.has("signed-out")) throw acp.RequestError.authRequired();
    const sessionId = randomUUID();
    sessions.set(sessionId, () => {});
    return { sessionId };
  })
  .onRequest("session/load", async ({ params: { sessionId }, client }) => {
    if (flags.has("signed-out")) throw acp.RequestError.authRequired();
    if (flags.has("forgetful")) throw acp.RequestError.resourceNotFound(sessionId);
    if (existsSync("corrupt")) process.exit(9);
    await stepsFor(client, sessionId).say("Replayed.");
    sessions.set(sessionId, () => {});
    return {};
  })
  .onRequest("session/close", ({ params }) => void sessions.delete(params.sessionId))
  .onRequest("session/prompt", prompt)
  .onNotification("session/cancel", ({ params }) => sessions.get(params.sessionId)())
  .connect({ writable: outgoing.writable, readable: stdio.readable.pipeThrough(logged("heard")) });
