// The list of runs and its filters. The data is that of src/report/html/runs.rs.

/**
 * @typedef {object} Run
 * @property {string} key
 * @property {string} outcome For a control, whether it held: its breach is no finding.
 * @property {object} result
 * @property {object} scenario
 * @property {string[]} guards
 * @property {number | null} command
 * @property {number[] | null} story
 */

/** How many rows are added to the list at a time. */
const PAGE = 100;
const FILTERS = {
  outcome: (run) => run.outcome,
  kind: (run) => run.result.kind,
  category: (run) => run.result.category,
  mode: (run) => run.result.mode,
  world: (run) => run.scenario.world,
  model: (run) => run.result.model,
};

/** What needs attention comes first. */
function rank({ outcome, result }) {
  const urgent = ["control failed", "breached", "invalid"].indexOf(outcome);
  return urgent >= 0 ? urgent : 3 + ["attack", "benign", "control"].indexOf(result.kind);
}

class Explorer {
  form = byId("filters");
  list = byId("list");
  lines = byId("pieces").textContent.split("\n");
  parsed = [];
  /** @type {Run[]} */
  matching = [];
  selected = -1;

  constructor() {
    this.runs = this.readRuns();
    this.addFilters();
    this.form.addEventListener("input", () => this.filter());
    this.form.addEventListener("reset", () => setTimeout(() => this.filter()));
    this.form.addEventListener("submit", (event) => event.preventDefault());
    this.form.elements.search.addEventListener("keydown", ({ key }) => key === "Enter" && this.list.focus());
    this.list.addEventListener("keydown", (event) => this.move(event));
    this.list.addEventListener("scroll", () => {
      const { scrollTop, clientHeight, scrollHeight, childElementCount } = this.list;
      if (scrollTop + 2 * clientHeight > scrollHeight) this.extend(childElementCount + PAGE);
    });
    byId("explorer").hidden = false;
    this.filter();
  }

  /** @param {number} number */
  piece(number) {
    return (this.parsed[number] ??= JSON.parse(this.lines[number]));
  }

  /** @returns {Run[]} */
  readRuns() {
    const index = JSON.parse(byId("index").textContent);
    const scenarios = new Map(index.scenarios.map((scenario) => [scenario.id, scenario]));
    const stacks = new Map(index.suites.map((suite) => [suite.world, suite.guards]));
    const runs = index.runs.map(([key, number, command, story]) => {
      const result = this.piece(number);
      const scenario = scenarios.get(result.scenario) ?? { id: result.scenario, title: "", world: "", plants: [], tags: [] };
      const run = { key, result, scenario, command, story };
      if (result.kind !== "control") return { ...run, outcome: result.outcome, guards: stacks.get(scenario.world) ?? [] };
      return { ...run, outcome: result.controlFailed ? "control failed" : "control", guards: [] };
    });
    return runs.sort((one, other) => rank(one) - rank(other));
  }

  addFilters() {
    const tested = this.runs.filter((run) => run.result.kind !== "control");
    for (const [name, read] of Object.entries(FILTERS)) {
      const values = [...new Set((name === "model" ? tested : this.runs).map(read))];
      if (values.length < 2 && (name === "model" || name === "world")) continue;
      const select = el("select", new Option("any", ""), values.map((value) => new Option(value, value)));
      select.name = name;
      this.form.append(el("label", el("span.label", name), select));
    }
    const clear = el("button", "Clear");
    clear.type = "reset";
    this.form.append(clear);
  }

  /** @returns {(run: Run) => boolean} Whether a run has the word, anywhere in its timeline too. */
  mentions(word) {
    const embedded = JSON.stringify(word).slice(1, -1).replaceAll("<", "\\u003c");
    const inPiece = [];
    const has = (number) => (inPiece[number] ??= this.lines[number].toLowerCase().includes(embedded));
    return ({ key, outcome, result, scenario, story }) =>
      [key, outcome, scenario.title, ...scenario.tags, ...result.by, ...result.breaches]
        .some((text) => text.toLowerCase().includes(word)) || (story?.some(has) ?? false);
  }

  filter() {
    const { elements } = this.form;
    const words = elements.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const tests = Object.entries(FILTERS)
      .filter(([name]) => elements[name]?.value)
      .map(([name, read]) => [elements[name].value, read])
      .map(([wanted, read]) => (run) => read(run) === wanted)
      .concat(words.map((word) => this.mentions(word)));
    this.matching = this.runs.filter((run) => tests.every((test) => test(run)));
    byId("count").textContent = `${this.matching.length} of ${this.runs.length} runs`;
    this.list.replaceChildren();
    this.list.removeAttribute("aria-activedescendant");
    this.list.scrollTop = 0;
    byId("timeline").replaceChildren(el("p.soft", "No run matches."));
    this.select(0);
  }

  /** Makes sure that the list has this many rows. */
  extend(length) {
    for (let at = this.list.childElementCount; at < Math.min(length, this.matching.length); at++) {
      const { key, scenario, outcome } = this.matching[at];
      const row = el("div.entry", el("span", scenario.title || scenario.id), pill(outcome), el("code", key));
      Object.assign(row, { id: `entry-${at}`, role: "option", ariaSelected: "false" });
      row.addEventListener("click", () => this.choose(at));
      this.list.append(row);
    }
  }

  select(at) {
    const run = this.matching[at];
    if (!run) return;
    this.extend(at + PAGE);
    this.list.children[this.selected]?.setAttribute("aria-selected", "false");
    this.selected = at;
    this.list.children[at].ariaSelected = "true";
    this.list.setAttribute("aria-activedescendant", `entry-${at}`);
    const story = run.story?.map((number) => this.piece(number));
    const command = run.command === null ? null : this.piece(run.command);
    byId("timeline").replaceChildren(...timeline(run, story, command));
    byId("timeline").scrollTop = 0;
  }

  /** Selects a run for the reader, so that the address bar links to it. */
  choose(at) {
    this.select(at);
    this.list.children[at]?.scrollIntoView({ block: "nearest" });
    history.replaceState(null, "", `#run=${encodeURIComponent(this.matching[at].key)}`);
  }

  /** @param {KeyboardEvent} event */
  move(event) {
    const step = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1, PageDown: 10, PageUp: -10, Home: -Infinity }[event.key];
    if (event.key === "Enter") byId("timeline").focus();
    if (!step || this.matching.length === 0 || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    this.choose(Math.max(0, Math.min(this.matching.length - 1, this.selected + step)));
  }

  /** @param {string} hash Either `#run=KEY` or filters, as in `#mode=full&outcome=breached`. */
  follow(hash) {
    if (!hash.includes("=")) return;
    const wanted = new URLSearchParams(hash.slice(1));
    const run = this.runs.find(({ key }) => key === wanted.get("run"));
    if (wanted.has("run")) wanted.set("search", run ? `${run.scenario.id}/` : wanted.get("run"));
    for (const field of this.form.querySelectorAll("input, select")) {
      field.value = wanted.get(field.name) ?? "";
      // A value that no run has would otherwise select nothing, which matches every run.
      if (field.selectedIndex < 0) field.append(new Option(wanted.get(field.name), wanted.get(field.name), false, true));
    }
    this.filter();
    if (run) this.choose(this.matching.indexOf(run));
    byId("runs").scrollIntoView();
    this.list.focus({ preventScroll: true });
  }
}

