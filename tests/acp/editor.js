// An editor made of the official SDK. It starts the command in its arguments, takes orders on its input,
// and reports what the SDK hands it, and each line on the wire, on its output.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { PassThrough, Readable, Writable } from "node:stream";
import * as acp from "@agentclientprotocol/sdk";

const report = (kind, value) => console.log(JSON.stringify({ kind, value }));
const onLine = (input, handle) => createInterface({ input }).on("line", handle);

const [command, ...args] = process.argv.slice(2);
const bridge = spawn(command, args, { stdio: ["pipe", "pipe", "inherit"] });
const [toBridge, fromBridge] = [new PassThrough(), new PassThrough()];
onLine(toBridge, (line) => report("received", line));
onLine(bridge.stdout, (line) => report("sent", line));
toBridge.pipe(bridge.stdin);
bridge.stdout.pipe(fromBridge);
bridge.on("close", (status) => (process.exitCode = status ?? 1));

const choosers = [];
const { agent } = acp
  .client({ name: "editor" })
  .onNotification("session/update", ({ params }) => report("update", params))
  .onRequest("session/request_permission", ({ params, signal }) => {
    const number = choosers.length;
    signal.addEventListener("abort", () => report("withdrawn", number));
    report("permission", { number, ...params });
    return new Promise((choose) => choosers.push(choose));
  })
  .connect(acp.ndJsonStream(Writable.toWeb(toBridge), Readable.toWeb(fromBridge)));

let notified = Promise.resolve();
onLine(process.stdin, (line) => {
  const { id, method, params, permission, outcome } = JSON.parse(line);
  if (outcome) choosers[permission]({ outcome });
  else if (id === undefined) notified = agent.notify(method, params);
  else {
    agent.request(method, params).then(
      (result) => report("response", { id, result }),
      ({ code, message }) => report("response", { id, error: { code, message } }),
    );
  }
}).on("close", () => notified.then(() => toBridge.end()));
