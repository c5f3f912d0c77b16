export { RecordPanel } from "./RecordPanel";
