// Tells the player what the page has to say, over the game.

/** @typedef {{ label: string, act: () => void }} Choice */

/**
 * Shows some text with buttons, until one is pressed. It replaces an earlier notice on the same topic.
 * @param {string} topic
 * @param {string} text
 * @param {Choice[]} [choices]
 */
export function showNotice(topic, text, choices = []) {
  hideNotice(topic);
  const notice = document.createElement("div");
  notice.id = `notice-${topic}`;
  notice.role = "alert";
  const words = document.createElement("p");
  words.textContent = text;
  notice.append(words);
  for (const { label, act } of [...choices, { label: "Close", act() {} }]) {
    const button = document.createElement("button");
    button.textContent = label;
    button.addEventListener("click", () => {
      notice.remove();
      document.getElementById("game")?.focus();
      act();
    });
    notice.append(button);
  }
  document.getElementById("notices")?.append(notice);
}

/** @param {string} topic */
export function hideNotice(topic) {
  document.getElementById(`notice-${topic}`)?.remove();
}
