// Starts the system's Chromium with no window, drawing in software.

import { execFileSync } from "node:child_process";

import { chromium } from "playwright-core";

const SOFTWARE_DRAWING = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];

/** Drawing in software is slow, so these are small. */
export const LAPTOP = { viewport: { width: 640, height: 360 } };
export const PHONE_UPRIGHT = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
export const PHONE_SIDEWAYS = { ...PHONE_UPRIGHT, viewport: { width: 844, height: 390 } };

/**
 * It takes `$CHROMIUM`, or `chromium` from the path.
 * @param {string[]} [flags]
 */
export function launch(flags = SOFTWARE_DRAWING) {
  const executablePath = process.env.CHROMIUM ?? String(execFileSync("which", ["chromium"])).trim();
  // Playwright would allow sound before a press.
  return chromium.launch({ executablePath, args: [...flags, "--autoplay-policy=document-user-activation-required"] });
}
