byId("theme").hidden = false;
byId("theme").addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
});
document.querySelectorAll(".command").forEach(withCopyButton);

if (byId("explorer")) {
  const explorer = new Explorer();
  explorer.follow(location.hash);
  addEventListener("hashchange", () => explorer.follow(location.hash));
  // A link to the address that is already shown changes no hash.
  addEventListener("click", ({ target }) => {
    if (target.closest("a")?.hash === location.hash) explorer.follow(location.hash);
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input, select")) return;
    event.preventDefault();
    byId("runs").scrollIntoView();
    explorer.form.elements.search.focus();
  });
}
