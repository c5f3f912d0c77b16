import { createRoot } from "react-dom/client";
import { takeSecretsFromAddress } from "./app/address";
import { App } from "./app/App";
import { followDevices } from "./people/devices";
import { ensurePerson } from "./people/identity";
import { migrateRoomsByKey } from "./serverKey";
import "./theme.css";

ensurePerson();
migrateRoomsByKey();
takeSecretsFromAddress();
followDevices();
// A link to the page that is already open changes only the fragment.
addEventListener("hashchange", takeSecretsFromAddress);

// The graph measures its labels, and must do it all again if the font comes late.
document.fonts.load('1em "Inter Variable"').catch(() => undefined);

createRoot(document.getElementById("root")!).render(<App />);
