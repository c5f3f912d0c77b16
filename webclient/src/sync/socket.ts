import { decode, encode } from "@automerge/automerge-repo/helpers/cbor.js";
import type { Message, PeerId, PeerMetadata } from "@automerge/automerge-repo/slim";
import { base64urlnopad } from "@scure/base";
import { nanoid } from "nanoid";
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
  /** `connection` is a new number each time. */
  connected: (connection: number, server: PeerId, metadata: PeerMetadata) => void;
  /** The first frame for the document has been sent on a connection. */
  subscribed: () => void;
  /** The connection that `connected` announced has ended, or is being replaced. */
  serverGone: () => void;
  /** A connection has been lost, or an attempt to make one has failed. */
  disconnected: () => void;
  unavailable: () => void;
  refused: (refusal: Refusal) => void;
  /** Gives a frame that is for the repo. */
  message: (message: Message) => void;
  ephemeral: (sender: string, payload: unknown) => void;
}

type Frame = Message & Omit<Refusal, "documentId"> & { peerMetadata?: PeerMetadata };

/**
 * The socket to the server, for one document. Unlike automerge-repo's own it sends the token as a subprotocol, retries
 * at once and then with backoff, notices a dead connection, and passes on refusals. Ephemeral messages do not go through
 * the repo, so that they never wait for its worker, and a closing page can still say goodbye.
 */
export class ServerSocket {
  #socket?: ReconnectingWebSocket;
  #token?: string;
  #peerId?: PeerId;
  #peerMetadata?: PeerMetadata;
  #server?: PeerId;
  #connection = 0;
  #subscribed = false;
  readonly #sessionId = nanoid(12);
  #broadcasts = 0;
  #heartbeat?: ReturnType<typeof setTimeout>;
  #answerTimeout = ANSWER_TIMEOUT_MS;
  readonly #stopped = new AbortController();

  constructor(
    private readonly documentId: string,
    private readonly events: SocketEvents,
  ) {}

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

  connect(peerId: PeerId, peerMetadata?: PeerMetadata): void {
    const { signal } = this.#stopped;
    this.#peerId = peerId;
    this.#peerMetadata = peerMetadata;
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

  /** Drops a frame that was made for an earlier connection. */
  send(frame: Message, connection: number): void {
    if (!this.#server || connection !== this.#connection) return;
    this.#write(frame);
    if (this.#subscribed) return;
    this.#subscribed = true;
    this.events.subscribed();
  }

  /** Sends an ephemeral message to the document's other peers. */
  broadcast(payload: object): void {
    if (!this.#subscribed) return;
    this.#write({
      type: "ephemeral",
      senderId: this.#peerId,
      targetId: this.#server,
      documentId: this.documentId,
      sessionId: this.#sessionId,
      count: ++this.#broadcasts,
      data: new Uint8Array(encode(payload)),
    });
  }

  #reconnect(): void {
    this.#closeSocket();
    if (!this.#token || !this.#peerId || this.#stopped.signal.aborted) return;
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
      const [senderId, peerMetadata] = [this.#peerId, this.#peerMetadata];
      this.#write({ type: "join", senderId, peerMetadata, supportedProtocolVersions: ["1"] });
      this.#expectAnswer();
    };
    socket.onmessage = (event: MessageEvent<ArrayBuffer>) => this.#receive(decode(new Uint8Array(event.data)));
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
    if (this.#server) this.events.serverGone();
    this.#server = undefined;
    this.#subscribed = false;
  }

  #write(frame: object): void {
    this.#socket?.send(new Uint8Array(encode(frame)));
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
        return this.events.connected(++this.#connection, frame.senderId, frame.peerMetadata ?? {});
      case "ephemeral":
        return this.events.ephemeral(frame.senderId, payloadOf(frame));
      case "doc-unavailable":
        this.events.unavailable();
    }
    this.events.message(frame);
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

/** Anyone in the room can send any bytes. */
function payloadOf({ data = new Uint8Array() }: Frame): unknown {
  try {
    return decode(data);
  } catch {
    return undefined;
  }
}
