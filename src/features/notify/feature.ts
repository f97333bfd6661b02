import type { EventType } from "../../model/event.js";
import type { Feature } from "../feature.js";
import { notifySection, type Occasion } from "./section.js";

const EVENTS: Readonly<Record<Occasion, readonly EventType[]>> = {
  turn: ["UserPromptSubmit", "Stop", "StopFailure"],
  attention: ["Notification", "PermissionRequest"],
  end: ["SessionEnd"],
};

export const notify: Feature = {
  section: notifySection,
  underTest: "off",
  events: ({ notify }) => (notify ? (notify.on ?? ["turn", "attention"]).flatMap((occasion) => EVENTS[occasion]) : []),
  // A failed delivery is told at a prompt.
  overhears: ({ notify }) => (notify ? ["UserPromptSubmit"] : []),
  load: () => import("./notify.js"),
  seesRefusals: true,
};
