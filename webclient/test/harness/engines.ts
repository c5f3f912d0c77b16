// Playwright needs its own builds of Firefox and WebKit. Debian's Firefox is driven through Puppeteer and its WebKit
// through WebDriver, and both are reduced to the few commands that a short run needs.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { launch } from "puppeteer-core";
import { expect, onTestFinished } from "vitest";
import { findProgram } from "./chromium";

/** A window of a browser with a new profile. Elements are named by CSS selectors. */
export interface BrowserWindow {
  goto: (address: string) => Promise<unknown>;
  evaluate: (expression: string) => Promise<unknown>;
  click: (selector: string) => Promise<unknown>;
  /** A new line in the text presses Enter. */
  type: (selector: string, text: string) => Promise<unknown>;
  screenshot: () => Promise<Uint8Array>;
}

function required(name: string): string {
  const path = findProgram([name]);
  if (path) return path;
  throw new Error(`${name} is not on the PATH: run \`apt-get install firefox-esr webkit2gtk-driver xvfb xauth\``);
}

export async function openFirefox(): Promise<BrowserWindow> {
  const browser = await launch({
    browser: "firefox",
    executablePath: required("firefox-esr"),
    defaultViewport: { width: 1280, height: 800 },
    // Like Chromium in the other tests, it can look up no host.
    extraPrefsFirefox: { "network.dns.disabled": true, "network.proxy.type": 0 },
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  return {
    goto: (address) => page.goto(address),
    evaluate: (expression) => page.evaluate(expression),
    click: (selector) => page.locator(selector).click(),
    type: async (selector, text) => (await page.waitForSelector(selector))?.type(text),
    screenshot: () => page.screenshot(),
  };
}

async function freePort(): Promise<number> {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), "close");
  return port;
}

const WEBDRIVER_ENTER = "\uE007";

export async function openWebKit(): Promise<BrowserWindow> {
  const port = await freePort();
  // WebKitGTK has no headless mode. The display, the driver and the browser share a process group, and end together.
  const group = spawn(required("xvfb-run"), ["--auto-servernum", required("WebKitWebDriver"), `--port=${port}`], {
    detached: true,
    stdio: "ignore",
  });
  onTestFinished(() => void process.kill(-group.pid!));

  async function send<T>(path: string, body?: object): Promise<T> {
    const response = await fetch(`http://127.0.0.1:${port}/${path}`, {
      method: body ? "POST" : "GET",
      body: JSON.stringify(body),
    });
    const { value } = (await response.json()) as { value: T };
    if (!response.ok) throw new Error(`WebDriver ${path}: ${JSON.stringify(value)}`);
    return value;
  }
  await expect.poll(() => send("status")).toMatchObject({ ready: true });
  const capabilities = { alwaysMatch: { timeouts: { implicit: 60_000 } } };
  const session = `session/${(await send<{ sessionId: string }>("session", { capabilities })).sessionId}`;
  await send(`${session}/window/rect`, { width: 1280, height: 800 });

  async function element(selector: string): Promise<string> {
    const found = await send<Record<string, string>>(`${session}/element`, { using: "css selector", value: selector });
    return `${session}/element/${Object.values(found)[0]}`;
  }
  return {
    goto: (url) => send(`${session}/url`, { url }),
    evaluate: (expression) => send(`${session}/execute/sync`, { script: `return ${expression}`, args: [] }),
    // Unlike Playwright, WebDriver does not wait for an element to show.
    click: (selector) => expect.poll(async () => send(`${await element(selector)}/click`, {})).toBeNull(),
    type: async (selector, text) =>
      send(`${await element(selector)}/value`, { text: text.replaceAll("\n", WEBDRIVER_ENTER) }),
    screenshot: async () => Buffer.from(await send<string>(`${session}/screenshot`), "base64"),
  };
}
