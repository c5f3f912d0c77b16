import { afterAll } from "vitest";
import { closeBrowser } from "./chromium";

afterAll(closeBrowser);
