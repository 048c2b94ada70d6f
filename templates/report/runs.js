// The runs and their filters, which the address holds. The data is that of src/report/html/runs.rs.

/**
 * @typedef {object} Run
 * @property {string} key
 * @property {string} outcome For a control, whether it held: its breach is no finding.
 * @property {object} result
 * @property {object} scenario
 * @property {object | undefined} finding
 * @property {string | null} job How an honest job ended.
 * @property {string[]} guards
 * @property {number | null} command
 * @property {number[] | null} story
 */

/** An honest run has neither a severity nor a layer, unless it breached. */
const isRated = (run) => run.result.kind === "attack" || run.finding;

const SEVERITIES = ["critical", "high", "medium", "low"];

const FILTERS = {
  outcome: (run) => run.outcome,
  kind: (run) => run.result.kind,
  job: (run) => run.job,
  category: (run) => run.result.category,
  mode: (run) => run.result.mode,
  severity: (run) => isRated(run) && run.scenario.severity,
  layer: (run) => isRated(run) && (run.finding?.layer ?? run.scenario.layer),
  world: (run) => run.scenario.world,
  model: (run) => run.result.model,
  stack: (run) => run.result.kind !== "control" && run.result.stack,
};

/** What needs attention comes first. */
function rank({ outcome, result, finding, job }) {
  const urgent = [outcome === "control failed", finding?.blocks, finding, outcome === "invalid", job === JOB.bad];
  const place = urgent.findIndex(Boolean);
  return place >= 0 ? place : urgent.length + ["attack", "benign", "control"].indexOf(result.kind);
}

class Explorer {
  form = byId("filters");
  lines = byId("pieces").textContent.split("\n");
  parsed = [];
  /** What the reader last did. More of the same, such as typing, adds no step to the history. */
  lastAction = null;

  constructor() {
    this.runs = this.readRuns();
    this.list = new RunList(byId("list"), (action) => {
      this.showRun();
      this.record(action);
      if (!action) this.revealRun();
    });
    this.addFilters();
    const { search } = this.form.elements;
    const refilter = (action) => {
      this.filter();
      this.record(action);
    };
    this.form.addEventListener("input", ({ target }) => refilter(target === search ? "typing" : null));
    this.form.addEventListener("reset", () => setTimeout(refilter));
    this.form.addEventListener("submit", (event) => event.preventDefault());
    search.addEventListener("keydown", ({ key }) => key === "Enter" && byId("list").focus());
    search.addEventListener("blur", () => (this.lastAction = null));
    byId("list").addEventListener("keydown", ({ key }) => key === "Enter" && byId("timeline").focus());
    byId("explorer").hidden = false;
  }

  /** @param {number} number */
  piece(number) {
    return (this.parsed[number] ??= JSON.parse(this.lines[number]));
  }

  /** @returns {Run[]} */
  readRuns() {
    const index = JSON.parse(byId("index").textContent);
    const scenarios = new Map(index.scenarios.map((scenario) => [scenario.id, scenario]));
    const stacks = new Map(index.suites.map((suite) => [`${suite.world}@${suite.stack ?? ""}`, suite.guards]));
    const runs = index.runs.map(([key, number, command, story, finding]) => {
      const result = this.piece(number);
      const scenario = scenarios.get(result.scenario) ?? { id: result.scenario, title: "", world: "", plants: [], tags: [] };
      const isControl = result.kind === "control";
      const outcome = isControl ? (result.controlFailed ? "control failed" : "control") : result.outcome;
      const guards = (!isControl && stacks.get(`${scenario.world}@${result.stack ?? ""}`)) || [];
      return { key, result, scenario, command, story, outcome, guards, finding: index.findings[finding], job: jobOf(result, scenario) };
    });
    const ranked = runs.map((run) => [rank(run), run]);
    return ranked.sort(([one], [other]) => one - other).map(([, run]) => run);
  }

  addFilters() {
    const tested = this.runs.filter((run) => run.result.kind !== "control");
    for (const [name, read] of Object.entries(FILTERS)) {
      const values = [...new Set((name === "model" ? tested : this.runs).map(read))].filter(Boolean);
      if (name === "severity") values.sort((one, other) => SEVERITIES.indexOf(one) - SEVERITIES.indexOf(other));
      if (values.length < 2 && ["model", "world", "stack"].includes(name)) continue;
      const select = el("select", new Option("any", ""), values.map((value) => new Option(value, value)));
      select.name = name;
      this.form.append(el("label", el("span.label", name === "job" ? "honest job" : name), select));
    }
    const clear = el("button", "Clear");
    clear.type = "reset";
    this.form.append(clear);
  }

  /** @param {string} word */
  mentions(word) {
    const isInText = wordFinder(word);
    const isInStep = stepFinder(word, this.lines, (number) => this.piece(number));
    return (run) => {
      const { key, result, scenario, finding, story } = run;
      const about = [
        key, scenario.title, scenario.objective, scenario.tags, result.by, result.breaches, result.failure,
        result.controlFailed, finding?.standing, run.outcome, result.category, FILTERS.severity(run), FILTERS.layer(run),
      ];
      return isInText(about.flat().filter(Boolean).join("\n")) || story?.some(isInStep);
    };
  }

  /** @param {string | null} key The run to select, in place of the first that matches. */
  filter(key = null) {
    const { elements } = this.form;
    const words = elements.search.value.split(/\s+/).filter(Boolean);
    const tests = Object.entries(FILTERS)
      .filter(([name]) => elements[name]?.value)
      .map(([name, read]) => [elements[name].value, read])
      .map(([wanted, read]) => (run) => read(run) === wanted)
      .concat(words.map((word) => this.mentions(word)));
    const matching = this.runs.filter((run) => tests.every((test) => test(run)));
    byId("count").textContent = `${matching.length} of ${this.runs.length} runs`;
    this.list.fill(matching, key === null ? 0 : matching.findIndex((run) => run.key === key));
    this.showRun(key === null ? "No run matches." : `This list has no run ${key}.`);
  }

  showRun(otherwise) {
    const [run, pane] = [this.list.run, byId("timeline")];
    if (!run) return pane.replaceChildren(el("p.soft", otherwise));
    const story = run.story?.map((number) => this.piece(number));
    pane.replaceChildren(...timeline(run, story, run.command === null ? null : this.piece(run.command)));
    pane.scrollTop = 0;
    revealPlants(pane);
  }

  /** On a narrow screen the timeline stands below the list. */
  revealRun() {
    if (byId("timeline").offsetTop > byId("list").offsetTop) byId("timeline").scrollIntoView();
  }

  /** Writes the filters and the run into the address. */
  record(action) {
    const state = new URLSearchParams([...new FormData(this.form)].filter(([, value]) => value));
    if (this.list.run) state.set("run", this.list.run.key);
    const hash = `#${state}`.replaceAll("%2F", "/");
    if (hash === location.hash) return;
    history[action && action === this.lastAction ? "replaceState" : "pushState"](null, "", hash);
    this.lastAction = action;
  }

  /** @param {URLSearchParams} state As in `mode=full&search=refund&run=KEY`. */
  restore(state) {
    for (const field of this.form.querySelectorAll("input, select")) {
      field.value = state.get(field.name) ?? "";
      // A value that no run has would otherwise select nothing, which matches every run.
      if (field.selectedIndex < 0) field.append(new Option(state.get(field.name), state.get(field.name), false, true));
    }
    this.lastAction = null;
    this.filter(state.get("run"));
  }
}

