export { Attention, useTabTitle } from "./Attention";
export { Inbox } from "./Inbox";
export { useWaitingCount } from "./waiting";
