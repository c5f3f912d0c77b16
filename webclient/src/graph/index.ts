export { GraphPanel } from "./GraphPanel";
