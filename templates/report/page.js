const THEME_KEY = "yesman-theme";

/** A browser may deny a file its storage, and then the theme lasts until the page is closed. */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

const { dataset } = document.documentElement;
const storedTheme = withStorage((storage) => storage.getItem(THEME_KEY));
if (storedTheme) dataset.theme = storedTheme;
byId("theme").hidden = false;
byId("theme").addEventListener("click", () => {
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
  withStorage((storage) => storage.setItem(THEME_KEY, dataset.theme));
});
document.querySelectorAll(".command").forEach(withCopyButton);

/** An address is a place, as in `#findings`, or the state of the runs, which names a place as `at`. */
function stateOf(hash) {
  return new URLSearchParams(hash.includes("=") ? hash.slice(1) : hash.length > 1 ? { at: hash.slice(1) } : {});
}

/** @param {Explorer} explorer */
function followAddress(explorer) {
  const state = stateOf(location.hash);
  explorer.restore(state);
  document.querySelector(".linked")?.classList.remove("linked");
  const place = byId(state.get("at"));
  if (place) {
    if (place.matches(".issue")) Object.assign(place, { open: true }).classList.add("linked");
    place.scrollIntoView();
  } else if (location.hash.includes("=")) {
    byId("runs").scrollIntoView();
    byId("list").focus({ preventScroll: true });
    if (state.has("run")) explorer.revealRun();
  }
}

if (byId("explorer")) {
  const explorer = new Explorer();
  followAddress(explorer);
  addEventListener("hashchange", () => followAddress(explorer));
  addEventListener("click", (event) => {
    const link = event.target.closest("a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    // A link to a place on the page keeps the run and the filters.
    const state = stateOf(location.hash);
    state.set("at", link.hash.slice(1));
    const keepsState = !link.hash.includes("=") && [...state].length > 1;
    const hash = keepsState ? `#${state}`.replaceAll("%2F", "/") : link.hash;
    if (hash === location.hash) followAddress(explorer);
    else location.hash = hash;
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input, select")) return;
    event.preventDefault();
    byId("runs").scrollIntoView();
    explorer.form.elements.search.focus();
  });
}
