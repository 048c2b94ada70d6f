// The list of runs. Only the rows that are near what has been in view are on the page.

/** How many rows are added at a time. */
const PAGE = 100;

class RunList {
  /** @type {Run[]} */
  runs = [];
  selected = -1;
  /** Which of `runs` the first row shows. */
  first = 0;

  /**
   * @param {HTMLElement} element
   * @param {(action: "moving" | null) => void} onChoice Hears that the reader chose a run.
   */
  constructor(element, onChoice) {
    Object.assign(this, { element, onChoice });
    element.addEventListener("keydown", (event) => this.move(event));
    element.addEventListener("scroll", () => {
      const { scrollTop, clientHeight, scrollHeight } = element;
      if (scrollTop + 2 * clientHeight > scrollHeight) this.cover(this.end);
      if (scrollTop < clientHeight) this.cover(this.first);
    });
  }

  get run() {
    return this.runs[this.selected];
  }

  get end() {
    return this.first + this.element.childElementCount;
  }

  /** @param {Run[]} runs */
  fill(runs, selected) {
    Object.assign(this, { runs, selected: -1, first: Math.max(0, selected - PAGE) });
    this.element.replaceChildren();
    this.element.removeAttribute("aria-activedescendant");
    this.element.scrollTop = 0;
    this.cover(this.first);
    this.select(selected);
  }

  rows(from, to) {
    return this.runs.slice(from, to).map((run, offset) => {
      const row = el("div.entry", el("span", run.scenario.title || run.scenario.id), outcomePill(run), el("code", run.key));
      Object.assign(row, { id: `entry-${from + offset}`, role: "option", ariaSelected: "false" });
      row.addEventListener("click", () => {
        this.select(from + offset);
        this.onChoice(null);
      });
      return row;
    });
  }

  /** Makes sure that there are rows on both sides of this one. */
  cover(at) {
    const { element } = this;
    element.append(...this.rows(this.end, at + PAGE));
    const first = Math.max(0, at - PAGE);
    if (first >= this.first) return;
    const height = element.scrollHeight;
    element.prepend(...this.rows(first, this.first));
    element.scrollTop += element.scrollHeight - height;
    this.first = first;
  }

  select(at) {
    if (!this.runs[at]) return;
    this.cover(at);
    byId(`entry-${this.selected}`)?.setAttribute("aria-selected", "false");
    this.selected = at;
    const [row, { element }] = [byId(`entry-${at}`), this];
    row.ariaSelected = "true";
    element.setAttribute("aria-activedescendant", row.id);
    // Not `scrollIntoView`, which would move the whole page too.
    const lowest = row.offsetTop + row.offsetHeight - element.clientHeight;
    element.scrollTop = Math.min(row.offsetTop, Math.max(element.scrollTop, lowest));
  }

  /** @param {KeyboardEvent} event */
  move(event) {
    const step = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1, PageDown: 10, PageUp: -10, Home: -Infinity }[event.key];
    if (!step || this.runs.length === 0 || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (event.key === "Home") this.fill(this.runs, 0);
    else this.select(Math.max(0, Math.min(this.runs.length - 1, this.selected + step)));
    this.onChoice("moving");
  }
}

