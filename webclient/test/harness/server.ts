import { type ChildProcess, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { inject, onTestFailed, onTestFinished } from "vitest";
import type { NewRoom } from "../../src/api";

/** The JSON export, as far as the tests read it. */
export interface Exported {
  version: number;
  messages: { id: string; text: string; authorName: string; state: string }[];
  nodes: { id: string; type: string; name: string; status: string; sources: { turn: number }[] }[];
  edges: { id: string; type: string; from: string; to: string; sources: { turn: number }[] }[];
}

/** The real `synapse serve`, on a port and in a folder of its own. */
export class Server {
  readonly key: string;
  readonly folder = mkdtempSync(join(tmpdir(), "synapse-"));
  readonly data = join(this.folder, "data");
  url = "";
  /** What it has written to standard error. */
  log = "";
  /** How often it has exited without being told to. */
  crashes = 0;
  #process?: ChildProcess;

  constructor(
    private readonly flags: string[],
    private readonly settings: NodeJS.ProcessEnv = {},
    /** It can be changed between a stop and a start, as in an upgrade. */
    public binary: string = inject("binary"),
  ) {
    this.key = settings.SYNAPSE_KEY ?? randomUUID();
  }

  get pid(): number | undefined {
    return this.#process?.pid;
  }

  /** After `stop`, it starts again on the same port and data. */
  async start(): Promise<void> {
    const listen = this.url ? new URL(this.url).host : "127.0.0.1:0";
    const child = spawn(this.binary, ["serve", "--listen", listen, "--data", this.data, ...this.flags], {
      // Nothing is inherited, so no test uses a developer's model key.
      env: { PATH: process.env.PATH, HOME: this.folder, SYNAPSE_KEY: this.key, ...this.settings },
    });
    this.#process = child;
    child.stderr.on("data", (chunk: Buffer) => (this.log += chunk.toString()));
    child.on("exit", () => this.#process === child && this.crashes++);
    for await (const line of createInterface(child.stdout)) {
      const url = /http:\/\/127\.0\.0\.1:\d+/.exec(line)?.[0];
      if (url) return void (this.url = url);
    }
    throw new Error(`synapse serve did not start:\n${this.log}`);
  }

  async stop(signal: NodeJS.Signals = "SIGTERM"): Promise<void> {
    const child = this.#process;
    this.#process = undefined;
    if (child?.kill(signal)) await once(child, "exit");
  }

  /** Calls the HTTP API with the server key. */
  async call(
    method: string,
    path: string,
    body?: string | Uint8Array<ArrayBuffer>,
    token: string = this.key,
  ): Promise<Response> {
    const headers = { Authorization: `Bearer ${token}`, Connection: "close" };
    const response = await fetch(`${this.url}/api/${path}`, { method, body, headers });
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${await response.text()}`);
    return response;
  }

  async metrics(): Promise<string> {
    return (await fetch(`${this.url}/metrics`, { headers: { Authorization: `Bearer ${this.key}` } })).text();
  }

  async createRoom(title = "Which database?", language = "en"): Promise<NewRoom> {
    return (await (await this.call("POST", "rooms", JSON.stringify({ title, language }))).json()) as NewRoom;
  }

  async setListed(room: { id: string }, listed: boolean): Promise<void> {
    await this.call("PUT", `rooms/${room.id}/listing`, JSON.stringify({ listed }));
  }

  async createTeamLink(name = "Everyone"): Promise<{ id: string; token: string; link: string }> {
    return (await this.call("POST", "team-links", JSON.stringify({ name }))).json() as Promise<never>;
  }

  /** Makes a room of a transcript or of a saved room. */
  async importRoom(name: string, file: string | Uint8Array<ArrayBuffer>): Promise<NewRoom> {
    return (await (await this.call("POST", `rooms/import?name=${encodeURIComponent(name)}`, file)).json()) as NewRoom;
  }

  async record(room: { id: string }, format = "md"): Promise<string> {
    return (await this.call("GET", `rooms/${room.id}/export?format=${format}`)).text();
  }

  async exported(room: { id: string }): Promise<Exported> {
    return JSON.parse(await this.record(room, "json")) as Exported;
  }

  /** The texts of the messages that it has saved, in order. */
  async texts(room: { id: string }): Promise<string[]> {
    return (await this.exported(room)).messages.map((message) => message.text);
  }
}

/** Starts a server, with its agent unless given "--no-agent", until the end of the test. */
export function startServer(...flags: string[]): Promise<Server> {
  return runServer(new Server(flags));
}

export async function runServer(server: Server): Promise<Server> {
  onTestFailed(() => console.error(`The server's log:\n${server.log}`));
  onTestFinished(async () => {
    await server.stop();
    rmSync(server.folder, { recursive: true, force: true });
  });
  await server.start();
  return server;
}
