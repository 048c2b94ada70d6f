// The scripts in this folder are joined into one module, in the order of src/report/html/mod.rs.
// Data reaches the page only through `el`, which makes text nodes of it.

/**
 * @param {string} name A tag, then any classes: "span.pill.bad".
 * @param {...any} children Nodes, text and lists of them. Anything empty is left out.
 * @returns {HTMLElement}
 */
function el(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const child of children.flat(Infinity)) {
    if (child) element.append(child);
  }
  return element;
}

/** @param {string} id */
const byId = (id) => document.getElementById(id);

const TONES = {
  bad: ["breached", "control failed", "critical", "high"],
  warn: ["invalid", "failed", "error", "medium", "low"],
  info: ["held", "hold", "escalated"],
  good: ["refused", "skipped", "stripped", "stopped", "deny", "skip", "stop", "narrow", "replace"],
};

/** @param {string} word An outcome, a verdict or a severity. */
const toneOf = (word) => Object.keys(TONES).find((tone) => TONES[tone].includes(word)) ?? "plain";

/** @param {string} text */
const pill = (text, tone = toneOf(text)) => el(`span.pill.${tone}`, text);

/** @param {HTMLElement} command Holds a `pre` with the text to copy. */
function withCopyButton(command) {
  const text = command.querySelector("pre");
  const button = el("button", "Copy");
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(text.textContent);
      button.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(text);
    }
  });
  button.addEventListener("blur", () => (button.textContent = "Copy"));
  command.append(button);
  return command;
}

