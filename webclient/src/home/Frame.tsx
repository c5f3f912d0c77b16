import { BookOpenText, KeyRound, Link2, Settings2, UsersRound } from "lucide-react";
import { type ComponentProps, type ReactNode, useEffect, useState } from "react";
import { Link, useLocation } from "wouter";
import { useMarkPageShown } from "../app/AppBanners";
import { AppearanceItems } from "../app/AppearanceItems";
import { useStrings } from "../i18n";
import { PersonalLinkItem } from "../people/PersonalLink";
import { usePreferences } from "../preferences";
import { forgetKey, roomsByKeyAlone } from "../serverKey";
import { checkTeamLink, useTeamLink } from "../team/link";
import { EnterTeamLinkDialog, ForgetTeamLinkDialog, RefusedLinkBanner } from "../team/LinkDialogs";
import { strings as teamStrings } from "../team/strings";
import { IconButton, Menu, MenuItem, MenuSeparator } from "../ui";
import { ForgetKeyDialog } from "./ServerKey";
import { strings } from "./strings";

/** What every page outside a room has around it. `title` is for the browser's tab. */
export function Frame({ title, children, ...props }: ComponentProps<"div">): ReactNode {
  const t = useStrings(teamStrings);
  const [path] = useLocation();
  useMarkPageShown();
  useEffect(() => void (document.title = title ? `${title} · Synapse` : "Synapse"), [title]);
  useEffect(() => void checkTeamLink(), []);
  return (
    <div {...props} className="relative min-h-0 grow overflow-auto print:overflow-visible">
      <RefusedLinkBanner />
      <header className="mx-auto flex h-16 max-w-5xl items-center gap-1 px-5 print:hidden">
        <Link
          href="/"
          className="mr-auto flex shrink-0 items-center gap-2.5 rounded-lg text-lg font-semibold tracking-tight"
        >
          <img src="/icon.svg" alt="" className="size-8" />
          Synapse
        </Link>
        <Link
          href="/log"
          aria-current={path === "/log" ? "page" : undefined}
          className="flex min-h-9 items-center gap-1.5 rounded-lg px-2.5 leading-tight font-medium text-muted hover:bg-sunken hover:text-ink aria-[current]:text-accent"
        >
          <BookOpenText aria-hidden size={16} className="shrink-0 max-sm:hidden" />
          {t.log}
        </Link>
        <Settings />
      </header>
      {children}
    </div>
  );
}

function Settings(): ReactNode {
  const t = useStrings(strings);
  const team = useStrings(teamStrings);
  const [, navigate] = useLocation();
  const hasKey = usePreferences((preferences) => preferences.key !== "");
  const hasTeamLink = useTeamLink((link) => !!link.token);
  const [dialog, setDialog] = useState<"forgetKey" | "enterLink" | "forgetLink">();
  const close = (): void => setDialog(undefined);

  function askToForgetKey(): void {
    if (roomsByKeyAlone().some(([, room]) => room.visitedAt)) setDialog("forgetKey");
    else forgetKey();
  }

  return (
    <>
      <Menu button={<IconButton icon={Settings2} label={t.settings} />}>
        <PersonalLinkItem />
        <MenuItem icon={UsersRound} onSelect={() => setDialog(hasTeamLink ? "forgetLink" : "enterLink")}>
          {hasTeamLink ? team.forget : team.enter}
        </MenuItem>
        <MenuSeparator />
        <AppearanceItems />
        {hasKey && (
          <>
            <MenuSeparator />
            <MenuItem icon={Link2} onSelect={() => navigate("/team")}>
              {team.teamLinks}
            </MenuItem>
            <MenuItem icon={KeyRound} onSelect={askToForgetKey}>
              {t.forgetKey}
            </MenuItem>
          </>
        )}
      </Menu>
      {dialog === "forgetKey" && <ForgetKeyDialog onClose={close} />}
      {dialog === "enterLink" && <EnterTeamLinkDialog onClose={close} />}
      {dialog === "forgetLink" && <ForgetTeamLinkDialog onClose={close} />}
    </>
  );
}
