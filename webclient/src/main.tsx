import { createRoot } from "react-dom/client";
import { App } from "./app/App";
import { takeSecretsFromAddress } from "./rooms";
import "./theme.css";

takeSecretsFromAddress();
// A link to the page that is already open changes only the fragment.
addEventListener("hashchange", takeSecretsFromAddress);

createRoot(document.getElementById("root")!).render(<App />);
