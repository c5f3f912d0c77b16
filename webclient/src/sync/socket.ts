import * as Automerge from "@automerge/automerge/slim";
import { cbor, type Message, NetworkAdapter, type PeerId, type PeerMetadata } from "@automerge/automerge-repo/slim";
import { base64urlnopad } from "@scure/base";
import ReconnectingWebSocket from "partysocket/ws";

const RETRY_MS = 500;
const PING_AFTER_MS = 5000;
const ANSWER_TIMEOUT_MS = 5000;
const LONGEST_ANSWER_TIMEOUT_MS = 160_000;

/**
 * The server's `error` frame. After a permanent one that names a document, the server drops this socket's changes to
 * that document. After any other, it closes the socket.
 */
export interface Refusal {
  code: string;
  message: string;
  permanent: boolean;
  documentId?: string;
  /** The id of the server's history, where the copy is of another, and then all the messages that it has redacted. */
  history?: string;
  redacted?: string[];
}

export interface SocketEvents {
  connected: () => void;
  /** Each failed attempt to connect calls this too. A browser never learns why a handshake failed. */
  disconnected: () => void;
  /** The server does not have the document. That is how a socket on the server key learns of a deletion. */
  unavailable: () => void;
  refused: (refusal: Refusal) => void;
  /** Asks for the id of the history that this browser holds, which goes with each sync frame. */
  history: () => string | undefined;
}

type Frame = Message & Omit<Refusal, "documentId"> & { peerMetadata?: PeerMetadata };

/**
 * The socket to the server, as an automerge-repo adapter. Unlike the stock adapter it sends the token as a
 * subprotocol, retries at once and then with backoff, notices a dead connection, passes on refusals, and is
 * not "ready" before the server has answered, so a slow handshake never makes a room "unavailable".
 */
export class ServerSocket extends NetworkAdapter {
  #socket?: ReconnectingWebSocket;
  #token?: string;
  #server?: PeerId;
  #lastSync?: Message;
  #heartbeat?: ReturnType<typeof setTimeout>;
  #answerTimeout = ANSWER_TIMEOUT_MS;
  readonly #stopped = new AbortController();
  readonly #ready = new Promise<void>((resolve) => this.once("peer-candidate", () => resolve()));

  constructor(private readonly events: SocketEvents) {
    super();
  }

  /** Connects again with another token. With none, the socket stays closed. */
  setToken(token: string | undefined): void {
    if (token === this.#token) return;
    this.#token = token;
    this.#reconnect();
  }

  /** Drops the connection, and makes another after a pause. */
  retry(): void {
    clearTimeout(this.#heartbeat);
    this.#heartbeat = setTimeout(() => this.#reconnect(), RETRY_MS);
    if (this.#socket) this.#socket.onmessage = null;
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
    const check = (): void => (this.#server ? this.#ping() : this.#reconnect());
    addEventListener("online", check, { signal });
    addEventListener("offline", check, { signal });
    document.addEventListener("visibilitychange", () => document.hidden || check(), { signal });
    this.#reconnect();
  }

  /** Closes the socket for good. */
  disconnect(): void {
    this.#stopped.abort();
    this.#closeSocket();
  }

  send(message: Message): void {
    // The repo echoes other peers' ephemeral messages, which the server would only drop.
    if (!this.#server || message.senderId !== this.peerId) return;
    const history = ["sync", "request"].includes(message.type) && this.events.history();
    this.#write(history ? { ...message, history } : message);
  }

  /**
   * Makes the repo send new changes now. It throttles its own sends to one in 100 ms but answers a sync
   * message at once, so it is shown the server's last one again, without the changes that it has applied.
   */
  sendNow(): void {
    if (!this.#lastSync?.data) return;
    const data = Automerge.encodeSyncMessage({ ...Automerge.decodeSyncMessage(this.#lastSync.data), changes: [] });
    this.#lastSync = { ...this.#lastSync, data };
    this.emit("message", this.#lastSync);
  }

  #reconnect(): void {
    this.#closeSocket();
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
      this.events.disconnected();
    };
    this.#socket = socket;
  }

  #closeSocket(): void {
    if (this.#socket) this.#socket.onclose = this.#socket.onmessage = null;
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
    this.#heartbeat = setTimeout(() => this.#ping(), PING_AFTER_MS);
    switch (frame.type) {
      case "pong":
        this.#answerTimeout = ANSWER_TIMEOUT_MS;
        return;
      case "error":
        return this.events.refused(frame);
      case "peer":
        this.#server = frame.senderId;
        this.emit("peer-candidate", { peerId: frame.senderId, peerMetadata: frame.peerMetadata ?? {} });
        return this.events.connected();
      case "doc-unavailable":
        this.events.unavailable();
        break;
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
      // The answer may be queued behind a large room on a slow network, so the next wait is longer.
      this.#answerTimeout = Math.min(this.#answerTimeout * 2, LONGEST_ANSWER_TIMEOUT_MS);
      this.#reconnect();
      this.events.disconnected();
    }, this.#answerTimeout);
  }
}
