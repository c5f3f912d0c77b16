import * as Automerge from "@automerge/automerge/slim";
import { type Message, NetworkAdapter, type PeerId, type PeerMetadata } from "@automerge/automerge-repo/slim";

interface RelayEvents {
  connect: (peerId: PeerId, metadata?: PeerMetadata) => void;
  /** `connection` numbers the connection that the message was made for. */
  send: (message: Message, connection: number) => void;
}

/**
 * The page's socket, as an automerge-repo adapter in the worker. It is not "ready" before the server has answered, so
 * a slow handshake never makes a room "unavailable".
 */
export class Relay extends NetworkAdapter {
  #server?: PeerId;
  #connection = 0;
  #lastSync?: Message;
  readonly #ready = new Promise<void>((resolve) => this.once("peer-candidate", () => resolve()));

  constructor(private readonly page: RelayEvents) {
    super();
  }

  isReady(): boolean {
    return this.#server !== undefined;
  }

  whenReady(): Promise<void> {
    return this.#ready;
  }

  connect(peerId: PeerId, metadata?: PeerMetadata): void {
    this.page.connect(peerId, metadata);
  }

  disconnect(): void {
    this.disconnected();
  }

  send(message: Message): void {
    if (this.#server) this.page.send(message, this.#connection);
  }

  connected(connection: number, server: PeerId, peerMetadata: PeerMetadata): void {
    [this.#connection, this.#server] = [connection, server];
    this.emit("peer-candidate", { peerId: server, peerMetadata });
  }

  disconnected(): void {
    if (this.#server) this.emit("peer-disconnected", { peerId: this.#server });
    this.#server = this.#lastSync = undefined;
  }

  receive(message: Message): void {
    if (message.type === "sync") this.#lastSync = message;
    this.emit("message", message);
  }

  /**
   * Makes the repo send new changes now. It throttles its own sends to one in 100 ms but answers a sync
   * message at once, so it is shown the server's last one again, without the changes that it has applied.
   */
  sendNow(): void {
    if (!this.#lastSync?.data) return;
    const data = Automerge.encodeSyncMessage({ ...Automerge.decodeSyncMessage(this.#lastSync.data), changes: [] });
    this.receive({ ...this.#lastSync, data });
  }
}
