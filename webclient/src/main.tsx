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

// The font is fetched while the room is. The letter picks its Latin part: the default, a space, is in every part.
document.fonts.load('1em "Inter Variable"', "a").catch(() => undefined);

createRoot(document.getElementById("root")!).render(<App />);
