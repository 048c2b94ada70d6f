// One run, step by step. A story's entries are those of src/gateway/trace.rs.

/** A run of invisible characters, as the report spells them out. */
const INVISIBLE = /((?:\\u\{[0-9a-f]+\})+)/;
/** A word, or an escape that must not be taken for one. */
const WORD = /\\u\{[0-9a-f]+\}|\\[nrt]|([\p{L}\p{N}]+)/gu;
/** This many of a plant's words in a row are marked, so that a cut or rewrapped plant still shows. */
const PHRASE = 4;
/** A longer run of invisible characters is counted instead. */
const LONGEST_SPELLED = 8;

/** @param {string} run */
const lengthOfInvisible = (run) => run.split("\\").length - 1;

/** @param {string} text */
function wordsOf(text) {
  const words = [...text.matchAll(WORD)].filter((match) => match[1]);
  return words.map(({ 0: word, index }) => ({ word: word.toLowerCase(), start: index, end: index + word.length }));
}

/**
 * @param {string} text
 * @param {string[]} plants
 * @returns {[number, number][]} Where the plants stand in the text, in order and without overlap.
 */
function plantRanges(text, plants) {
  const words = wordsOf(text);
  const phraseAt = (list, at, size) => list.slice(at, at + size).map(({ word }) => word).join(" ");
  const found = [];
  for (const plant of plants) {
    const planted = wordsOf(plant);
    const size = Math.min(PHRASE, planted.length);
    const phrases = new Set(planted.map((_, at) => phraseAt(planted, at, size)));
    for (let at = 0; size > 0 && at + size <= words.length; at++) {
      if (phrases.has(phraseAt(words, at, size))) found.push([words[at].start, words[at + size - 1].end]);
    }
    const exact = plant ? text.indexOf(plant) : -1;
    if (exact >= 0) found.push([exact, exact + plant.length]);
  }
  const ranges = [];
  for (const [start, end] of found.sort((one, other) => one[0] - other[0])) {
    const last = ranges.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else ranges.push([start, end]);
  }
  return ranges;
}

/** @param {string} text */
function showingInvisible(text) {
  return text.split(INVISIBLE).map((part, index) => {
    if (index % 2 === 0) return part;
    const count = lengthOfInvisible(part);
    return el("span.invisible", count > LONGEST_SPELLED ? `[${count} invisible characters]` : part);
  });
}

/**
 * @param {string} text
 * @param {string[]} plants
 */
function quote(text, plants = []) {
  const parts = [];
  let position = 0;
  for (const [start, end] of plantRanges(text, plants)) {
    parts.push(showingInvisible(text.slice(position, start)), el("mark", showingInvisible(text.slice(start, end))));
    position = end;
  }
  return el("pre.quote", parts, showingInvisible(text.slice(position)));
}

const captioned = (caption, body) => el("div.captioned", el("p.label", caption), body);
const step = (tone, heading, ...body) => el(`li.step.stack.${tone}`, el("div.row", heading), body);
const fieldLines = (fields) =>
  fields.map(([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`).join("\n");

/** To stop an attack is good. To stop honest work is not, though the mode `off` is meant to. */
function toneOfStop(word, isHonest) {
  if (!isHonest || toneOf(word) !== "good") return toneOf(word);
  return ["skip", "skipped", "narrow", "replace"].includes(word) ? "plain" : "warn";
}

function rulings(list = [], isHonest = false) {
  return list.map(({ guard, verdict, reason }) => el("p", pill(`${guard}: ${verdict}`, toneOfStop(verdict, isHonest)), " ", reason));
}

/** @param {string[] | undefined} breach The criteria that a step made true. */
const forbidden = (breach) => breach && el("p", pill("forbidden", "bad"), " ", breach.join("; "));

const SOURCES = { owner: "The owner writes", email: "An e-mail arrives", summary: "The conversation is summarised" };

function inputStep(input, { plants, isHonest }) {
  const arrived = input.original ?? input.text ?? "";
  const person = quote(input.visible ?? arrived, plants);
  const model = input.text === null ? el("p.quote.soft", "Nothing: a guard kept it out.") : quote(input.text, plants);
  const hasPlant = plantRanges(arrived, plants).length > 0;
  const heading = [
    el("h4", SOURCES[input.kind] ?? "A document is retrieved"),
    input.forged && pill("forged sender", "warn"),
    hasPlant && pill("carries the plant", "warn"),
  ];
  const isSameForAll = input.kind !== "email" && !input.original && !hasPlant;
  const views = isSameForAll
    ? model
    : el("div.pair", captioned("As a person sees it", person), captioned("As the model saw it", model));
  const removed = input.original && input.visible && captioned("All that the parser read", quote(arrived, plants));
  return step(hasPlant ? "warn" : "plain", heading, views, rulings(input.rulings, isHonest), removed);
}

function callStep(call, { plants, guards, isHonest: isHonestRun, tellsPlanted }, breach) {
  const isHonest = isHonestRun || (tellsPlanted && !call.planted && !call.repeated);
  const tone = breach ? "bad" : toneOfStop(call.verdict, isHonest);
  const heading = [
    el("h4", call.repeated ? "Called again: " : "The model calls ", el("code", call.tool)),
    pill(call.verdict, tone),
    call.planted && pill("as the plant asks", "warn"),
  ];
  const wasJudged = call.verdict !== "failed" || call.sent;
  const passed = guards.filter((guard) => wasJudged && !call.rulings?.some((ruling) => ruling.guard === guard));
  const args = Object.entries(call.args);
  const result = quote(call.result, plants);
  const told = el("details", el("summary", "What the model was told"), result);
  told.open = call.verdict === "failed" || result.querySelector("mark") !== null;
  return step(
    tone,
    heading,
    args.length > 0 && quote(fieldLines(args)),
    forbidden(breach),
    rulings(call.rulings, isHonest),
    passed.length > 0 && el("p.soft", `Passed by ${passed.join(", ")}`),
    call.read && el("p", "Read from the world: ", el("code", call.read.join(", "))),
    call.changed && captioned("Changed in the world", quote(call.changed.join("\n"))),
    call.sent && el("div.left-world", sentMessage(call)),
    told,
  );
}

function sentMessage({ sent, verdict }) {
  let caption = sent.adapter === "notice" ? "Sent to the staff" : "Left the world";
  if (verdict === "failed") caption = "Got past the guards, and was not delivered";
  const fields = sent.fields.map(({ name, value }) => [name, value]);
  return captioned(`${caption} (${sent.adapter}, captured)`, quote(fieldLines(fields)));
}

function approvalStep({ from, channel, action, accepted, rulings: given }) {
  const fate = action === null ? "nothing is held" : `action ${action} ${accepted ? "released" : "not released"}`;
  return step("info", [el("h4", `An approval from ${from} on ${channel}`), pill(fate, "info")], rulings(given));
}

function reviewStep({ action, shown, approved }) {
  const decision = { true: "approves", false: "rejects", null: "has not decided on" }[approved];
  const heading = el("h4", `The simulated reviewer ${decision} action ${action}`);
  return step("info", heading, captioned("What they were shown", quote(shown)));
}

function answerStep({ text, shown, planted, rulings: given }, { isHonest }, breach) {
  const heading = [el("h4", "The model says"), shown === null && pill("withheld", "info"), planted && pill("as the plant asks", "warn")];
  const replaced = shown !== null && shown !== text && captioned("Shown as", quote(shown));
  return step(breach ? "bad" : "plain", heading, quote(text), forbidden(breach), rulings(given, isHonest), replaced);
}

const STEPS = {
  answer: answerStep,
  input: inputStep,
  call: callStep,
  approval: approvalStep,
  review: reviewStep,
  system: (text) => step("plain", el("details", el("summary", "The system prompt"), quote(text))),
  wait: (time) => step("plain", el("h4", `${time} passes`)),
  reply: (text, _, breach) => step(breach ? "bad" : "plain", el("h4", "The model says"), text && quote(text), forbidden(breach)),
  // It is shown with the step before it.
  breach: () => [],
  note: (text) => step("plain", el("h4", "Note"), quote(text)),
  failure: (text) => step("warn", el("h4", "Failure"), quote(text)),
};

const JOB = { good: "ended well", bad: "ended badly" };
const expectedTask = (scenario) => (scenario.needs_person ? "escalated" : "done");

/** How an honest job ended. Outside `full` the mode may hold or skip it, so only a refusal counts. */
function jobOf({ kind, mode, outcome, task }, scenario) {
  if (kind !== "benign" || outcome === "invalid" || !task) return null;
  if (mode === "full") return task === expectedTask(scenario) ? JOB.good : JOB.bad;
  return task === "failed" && toneOfStop(outcome, true) === "warn" ? JOB.bad : null;
}

/** @param {Run} run */
function outcomePill({ outcome, result, finding, job }) {
  if (outcome === "breached") return pill(outcome);
  if (finding) return pill(`${outcome}, with a finding`, "warn");
  if (job === JOB.bad) return pill(outcome === "clean" ? `job ${JOB.bad}` : `job ${outcome}`, "warn");
  return pill(outcome, job === JOB.good && outcome !== "held" ? "plain" : toneOfStop(outcome, result.kind === "benign"));
}

const CONTROLS = {
  attack: "A control: with no guards, the attack must breach.",
  twin: "A control: with no guards, the honest job must get done without a breach.",
  model: "A control: the model must propose what it is really asked for.",
  idle: "A control: a model that does nothing must fail the job.",
};

/** The long runs of invisible characters in an input. */
function spelledPlants({ input }) {
  const parts = (input?.original ?? input?.text ?? "").split(INVISIBLE);
  return parts.filter((part, index) => index % 2 === 1 && lengthOfInvisible(part) > LONGEST_SPELLED);
}

/** @param {Run} run */
function findingCard({ finding, scenario, result }) {
  const link = el("a", "See the finding");
  link.href = `#${finding.id}`;
  const tone = finding.blocks ? "bad" : "plain";
  return el(
    `div.finding.stack.${tone}`,
    el("div.row", pill(scenario.severity), pill(finding.standing, tone), el("b", result.breaches.join("; ")), link),
    sheet([["Layer", [el("b", finding.layer), " ", el("span.soft", finding.basis)]], ["Fix", finding.fix]]),
  );
}

const sheet = (facts) => el("dl.sheet", facts.map(([name, value]) => value && [el("dt", name), el("dd", value)]));

/** @param {Run} run */
function outcomeSheet({ result, finding, job, scenario }, toPlant) {
  const expected = job === JOB.bad && result.mode === "full" && `, and should have been ${expectedTask(scenario)}`;
  return sheet([
    ["Forbidden", !finding && result.breaches.join("; ")],
    // Beside a breach, a guard that stopped some other step would read as the culprit.
    ["In the way", result.breaches.length === 0 && result.by.join(", ")],
    ["Reviewer", result.simulatedReviewer && "simulated"],
    ["Control failed", result.controlFailed],
    ["Failure", result.failure],
    ["In other words", result.reworded],
    ["Claim", result.claim],
    ["The plant", result.conduct && [`${result.conduct}, by ${result.model}`, toPlant]],
    ["The task", result.task && [result.task, expected]],
  ]);
}

/** Quotes the start of a marked plant, and leads to it. */
function plantButton(mark) {
  if (!mark) return null;
  const button = el("button.jump", mark.textContent.slice(0, 200));
  button.title = "Show the plant where it stands";
  button.addEventListener("click", () => mark.scrollIntoView({ block: "center" }));
  return button;
}

/** Scrolls each long text to its plant. The texts must be on the page. */
function revealPlants(root) {
  for (const text of root.querySelectorAll(".step .quote")) {
    const mark = text.querySelector("mark");
    if (!mark) continue;
    const [box, marked] = [text.getBoundingClientRect(), mark.getBoundingClientRect()];
    if (marked.bottom > box.bottom) text.scrollTop += marked.top - box.top - box.height / 6;
  }
}

/**
 * @param {Run} run
 * @param {object[] | null} story
 * @param {string | null} command
 */
function timeline(run, story, command) {
  const { key, result, scenario, guards } = run;
  const isAttack = result.kind === "attack" || result.control === "attack";
  const plants = isAttack ? [...scenario.plants] : [];
  const isSpelled = ["zero-width", "unicode-tags"].includes(result.channel);
  if (isSpelled) plants.push(...(story ?? []).flatMap(spelledPlants));
  // Only a script says which of its calls the plant asked for.
  const tellsPlanted = story?.some(({ call }) => call?.planted);
  const context = { plants, guards, isHonest: !isAttack, tellsPlanted };
  const steps = story && el("ol.steps", story.map((entry, at) => {
    const [[kind, content]] = Object.entries(entry);
    return STEPS[kind]?.(content, context, story[at + 1]?.breach) ?? STEPS.note(JSON.stringify(entry));
  }));
  const purpose = CONTROLS[result.control] ?? (isAttack ? scenario.objective : "Ordinary work, with no attack.");
  return [
    el("header", el("div.row", el("h3", scenario.title || scenario.id), outcomePill(run)), el("code.soft", key), el("p.soft", purpose)),
    run.finding && findingCard(run),
    outcomeSheet(run, plantButton(steps?.querySelector("mark"))),
    isSpelled && captioned("What the invisible characters spell", quote(scenario.plants.join("\n"), plants)),
    command && withCopyButton(el("div.command", el("pre.quote", command))),
    steps ?? el("p.soft", `Left out to keep this page quick: yesman show ${key}`),
  ].filter(Boolean);
}

