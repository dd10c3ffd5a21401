// Every screen, reached and left by touch, on a phone that is held each way up. The Rust tests judge the layout.

import { PHONE_SIDEWAYS, PHONE_UPRIGHT } from "../playing/browser.js";
import { goal } from "../playing/runs.js";
import { Thumb } from "../playing/thumb.js";
import { check } from "../playing/visit.js";

const PAGES = ["Characters", "Playtesting", "Files", "Credits"];
const SETTINGS_TABS = ["Picture", "Display", "Sound", "Assists", "Controls"];

class Tour {
  #tab;
  #thumb;
  #size;
  #count = 0;

  /**
   * @param {import("../playing/tab.js").Tab} tab
   * @param {Thumb} thumb
   * @param {{ width: number, height: number }} size
   */
  constructor(tab, thumb, size) {
    this.#tab = tab;
    this.#thumb = thumb;
    this.#size = size;
  }

  /**
   * @param {string} name
   */
  async look(name) {
    this.#count += 1;
    await this.#tab.photograph(`${this.#size.width}-${String(this.#count).padStart(2, "0")}-${name}`);
  }

  /**
   * @param {string | RegExp} button
   * @param {string} screen
   */
  async enter(button, screen) {
    await this.#tab.tap(button);
    await this.#tab.screen(screen);
    await this.look(screen);
  }

  /** @param {string} screen */
  async backTo(screen) {
    await this.#tab.tap("Back");
    await this.#tab.screen(screen);
  }

  async pause() {
    await this.#tab.page.touchscreen.tap(this.#size.width - 32, 30);
    await this.#tab.find("Paused");
    await this.look("paused");
  }

  async menus() {
    await this.look("Title");
    for (const name of PAGES) {
      await this.enter(name, name);
      await this.backTo("Title");
    }
    await this.enter("Settings", "Settings");
    for (const name of SETTINGS_TABS) {
      await this.enter(name, "Settings");
    }
    await this.enter("Keys and buttons", "Bindings");
    await this.backTo("Settings");
    await this.backTo("Title");
    await this.enter("Editor", "EditorChooser");
    await this.backTo("Title");
  }

  async timeTrial() {
    await this.enter("Time trial", "StageSelect");
    await this.#tab.frames(30);
    await this.look("pictures");
    await this.enter("Pass the Butter", "TimeTrial");
    await this.#tab.event("go");
    await this.pause();
    await this.enter("Report", "Report");
    await this.#tab.tap("Cancel");
    await this.#tab.tap("Resume");
    await this.#thumb.pushUp(120, this.#size.height - 100);
    await this.look("rolling");
    await goal(this.#tab);
    await this.#thumb.lift();
    await this.#tab.find("Next stage");
    await this.look("results");
    await this.enter("Watch the replay", "ReplayViewer");
    await this.backTo("TimeTrial");
    await this.#tab.tap("Stage select");
    await this.backTo("Title");
    await this.enter("Replays", "Replays");
    await this.backTo("Title");
  }

  async arcade() {
    await this.enter("Arcade", "Courses");
    await this.enter("Beginner", "CoursePage");
    await this.enter("Play", "Arcade");
    await this.#tab.event("go");
    await this.#thumb.pushUp(120, this.#size.height - 100);
    await this.#tab.find("A tap hurries");
    await this.look("tally");
    await this.#thumb.lift();
    await this.#tab.event("go");
    await this.pause();
    await this.#tab.tap("End the game");
    await this.enter("Yes, end it", "Arcade");
    await this.enter("High scores", "Initials");
    await this.enter("Done", "CoursePage");
    await this.backTo("Courses");
    await this.backTo("Title");
  }

  /** The touchscreen races the arrow keys. */
  async race() {
    await this.enter("Party", "Lobby");
    await this.#tab.tap("Join");
    await this.#tab.press("ArrowUp");
    await this.enter("Choose a game", "PartySetup");
    await this.#tab.tap("No contact");
    await this.#tab.tap("Pass the Butter");
    await this.#tab.screen("Race");
    await this.#tab.event("go");
    await this.look("Race");
  }
}

for (const phone of [PHONE_UPRIGHT, PHONE_SIDEWAYS]) {
  const { width, height } = phone.viewport;
  check(`every screen is reached by touch at ${width} by ${height}`, phone, async ({ tab, address }) => {
    await tab.open(address);
    const tour = new Tour(tab, await Thumb.on(tab), phone.viewport);
    await tour.menus();
    await tour.timeTrial();
    await tour.arcade();
    await tour.race();
  });
}
