import { ChevronDown, Download } from "lucide-react";
import type { ReactNode } from "react";
import type { ExportedFile } from "../core";
import { useStrings } from "../i18n";
import { useRoom, useView, type Room } from "../room/useRoom";
import { Button, IconButton, Menu, MenuItem, toast } from "../ui";
import { strings } from "./strings";

type Choice = keyof typeof strings.en.formats;

/** The browser starts a download after the click has returned, and needs the address until then. */
const KEEP_ADDRESS_MS = 60_000;

/** Every format is made on this device, by the code that the server runs. */
export function Downloads(): ReactNode {
  const t = useStrings(strings);
  const room = useRoom();
  const nodes = useView((snapshot) => snapshot.nodes);
  const hasDecision = [...nodes.values()].some(
    ({ type, status, aside }) => type === "Decision" && status !== "rejected" && !aside,
  );
  const download = (choice: Choice): void =>
    void fileOf(room, choice).then(save, (error) => toast(t.failed(String(error))));
  return (
    <div className="flex">
      <Button icon={Download} className="rounded-r-none" onClick={() => download("md")}>
        {t.download}
      </Button>
      <Menu
        button={
          <IconButton
            icon={ChevronDown}
            variant="secondary"
            label={t.otherFormats}
            className="rounded-l-none border-l-0"
          />
        }
      >
        {Object.entries(t.formats).map(([choice, name]) => {
          const empty = choice === "madr" && !hasDecision;
          return (
            <MenuItem key={choice} disabled={empty} onSelect={() => download(choice as Choice)}>
              {empty ? t.noMADR : name}
            </MenuItem>
          );
        })}
      </Menu>
    </div>
  );
}

async function fileOf(room: Room, choice: Choice): Promise<ExportedFile> {
  const heads = room.heads();
  if (choice === "transcript") return room.view.export("md", { heads, transcript: true });
  if (choice !== "automerge") return room.view.export(choice, { heads });
  const bytes = new Uint8Array(await room.save());
  const { name } = await room.view.export("mermaid", { heads });
  return { name: name.replace(/\.\w+$/, ".automerge"), contentType: "application/octet-stream", bytes };
}

function save({ name, contentType, bytes }: ExportedFile): void {
  const href = URL.createObjectURL(new Blob([bytes], { type: contentType }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_ADDRESS_MS);
}
