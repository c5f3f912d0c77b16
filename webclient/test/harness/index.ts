export { LAN_HOST } from "./chromium";
export { type Line, openLine } from "./line";
export * from "./people";
export { type Exported, type Server, startServer } from "./server";
