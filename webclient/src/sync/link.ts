import * as Automerge from "@automerge/automerge/slim";
import { cbor, type Message, NetworkAdapter, type PeerId, type PeerMetadata } from "@automerge/automerge-repo/slim";
import { base64urlnopad } from "@scure/base";
import ReconnectingWebSocket from "partysocket/ws";

const QUIET_MS = 5000;
const PATIENCE_MS = 5000;
const LONGEST_PATIENCE_MS = 160_000;

/** The server's `error` frame. It closes the socket after sending one. */
export interface Refusal {
  code: string;
  message: string;
  permanent: boolean;
}

export interface LinkEvents {
  up: () => void;
  /** Also for each attempt that fails. A browser never learns why a handshake did. */
  down: () => void;
  refused: (refusal: Refusal) => void;
}

type Frame = Message & Refusal & { peerMetadata?: PeerMetadata };

/**
 * The socket to the server, as an automerge-repo adapter. Unlike the stock adapter it sends the token as a
 * subprotocol, retries at once and then with backoff, notices a dead link, passes on refusals, and is
 * not "ready" before the server has answered, so a slow handshake never makes a room "unavailable".
 */
export class ServerLink extends NetworkAdapter {
  #socket?: ReconnectingWebSocket;
  #token?: string;
  #server?: PeerId;
  #lastSync?: Message;
  #heartbeat?: ReturnType<typeof setTimeout>;
  #patience = PATIENCE_MS;
  readonly #stopped = new AbortController();
  readonly #ready = new Promise<void>((resolve) => this.once("peer-candidate", () => resolve()));

  constructor(private readonly events: LinkEvents) {
    super();
  }

  /** Dials anew with another token. With none, it stays hung up. */
  setToken(token: string | undefined): void {
    if (token === this.#token) return;
    this.#token = token;
    this.#dial();
  }

  isReady(): boolean {
    return this.#server !== undefined;
  }

  whenReady(): Promise<void> {
    return this.#ready;
  }

  connect(peerId: PeerId, peerMetadata?: PeerMetadata): void {
    const { signal } = this.#stopped;
    this.peerId = peerId;
    this.peerMetadata = peerMetadata;
    // These are only hints: a server on this machine or LAN answers while the browser says "offline".
    const check = (): void => (this.#server ? this.#ping() : this.#dial());
    addEventListener("online", check, { signal });
    addEventListener("offline", check, { signal });
    document.addEventListener("visibilitychange", () => document.hidden || check(), { signal });
    this.#dial();
  }

  /** Final. */
  disconnect(): void {
    this.#stopped.abort();
    this.#hangUp();
  }

  send(message: Message): void {
    // The repo echoes other peers' ephemeral messages, which the server would only drop.
    if (this.#server && message.senderId === this.peerId) this.#write(message);
  }

  /**
   * Makes the repo send new changes now. It throttles its own sends to one in 100 ms but answers a sync
   * message at once, so it is shown the server's last one again, without the changes that it has applied.
   */
  hurry(): void {
    if (!this.#lastSync?.data) return;
    const data = Automerge.encodeSyncMessage({ ...Automerge.decodeSyncMessage(this.#lastSync.data), changes: [] });
    this.#lastSync = { ...this.#lastSync, data };
    this.emit("message", this.#lastSync);
  }

  #dial(): void {
    this.#hangUp();
    if (!this.#token || !this.peerId || this.#stopped.signal.aborted) return;
    const protocols = ["synapse", `synapse.token.${base64urlnopad.encode(new TextEncoder().encode(this.#token))}`];
    const socket = new ReconnectingWebSocket(`${location.origin.replace(/^http/, "ws")}/sync`, protocols, {
      // Random, so that a restarted server's clients do not all return together.
      minReconnectionDelay: 200 + Math.random() * 200,
      maxReconnectionDelay: 4000 + Math.random() * 2000,
      reconnectionDelayGrowFactor: 1.6,
      connectionTimeout: 20_000,
      maxEnqueuedMessages: 0,
    });
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      const { peerId: senderId, peerMetadata } = this;
      this.#write({ type: "join", senderId, peerMetadata, supportedProtocolVersions: ["1"] });
      this.#expectAnswer();
    };
    socket.onmessage = (event: MessageEvent<ArrayBuffer>) => this.#receive(cbor.decode(new Uint8Array(event.data)));
    socket.onclose = () => {
      this.#forgetServer();
      this.events.down();
    };
    this.#socket = socket;
  }

  #hangUp(): void {
    if (this.#socket) this.#socket.onclose = null;
    this.#socket?.close();
    this.#forgetServer();
  }

  #forgetServer(): void {
    clearTimeout(this.#heartbeat);
    if (this.#server) this.emit("peer-disconnected", { peerId: this.#server });
    this.#server = this.#lastSync = undefined;
  }

  #write(frame: object): void {
    this.#socket?.send(new Uint8Array(cbor.encode(frame)));
  }

  #receive(frame: Frame): void {
    clearTimeout(this.#heartbeat);
    this.#heartbeat = setTimeout(() => this.#ping(), QUIET_MS);
    switch (frame.type) {
      case "pong":
        this.#patience = PATIENCE_MS;
        return;
      case "error":
        return this.events.refused(frame);
      case "peer":
        this.#server = frame.senderId;
        this.emit("peer-candidate", { peerId: frame.senderId, peerMetadata: frame.peerMetadata ?? {} });
        return this.events.up();
      case "sync":
        this.#lastSync = frame;
    }
    this.emit("message", frame);
  }

  #ping(): void {
    this.#write({ type: "ping" });
    this.#expectAnswer();
  }

  #expectAnswer(): void {
    clearTimeout(this.#heartbeat);
    this.#heartbeat = setTimeout(() => {
      // The answer may be queued behind a large room on a slow line: wait longer next time.
      this.#patience = Math.min(this.#patience * 2, LONGEST_PATIENCE_MS);
      this.#dial();
      this.events.down();
    }, this.#patience);
  }
}
