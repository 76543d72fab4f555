// Shows one question at a time, keeps the answers in the browser, and saves them as a table.
(() => {
  const part = document.getElementById("review");
  const { earlier, questions, isOneToOne } = JSON.parse(part.dataset.review);
  const articles = [...part.querySelectorAll("article")];
  const typed = part.querySelector("input");
  const say = (text) => (part.querySelector(".message").textContent = text);

  // For each question: the target that is right, those that are wrong, and whether there is none.
  const blank = () => ({ yes: null, no: [], none: false });
  let state = { at: 0, shown: 0, answers: questions.map(blank) };
  let warning = "";
  const history = [];
  try {
    state = JSON.parse(localStorage.getItem(part.dataset.key)) ?? state;
  } catch {
    // A browser that stores nothing is reported at the first answer.
  }

  const isAnswered = ({ yes, no, none }) => yes !== null || none || no.length > 0;

  function show() {
    const { at, shown, answers } = state;
    const { yes, no, none } = answers[at];
    const { targets } = questions[at];
    articles.forEach((article, place) => (article.hidden = place !== at));
    articles[at].querySelectorAll("table").forEach((table, place) => (table.hidden = place !== shown));
    articles[at].querySelectorAll("button").forEach((button, place) => {
      button.setAttribute("aria-pressed", place === shown);
      button.querySelector(".given").textContent = targets[place] === yes ? "yes" : no.includes(targets[place]) ? "no" : "";
    });
    const given = none ? " It has no counterpart." : yes !== null ? ` It is ${yes}.` : "";
    part.querySelector(".place").textContent =
      `Question ${at + 1} of ${questions.length}, ${answers.filter(isAnswered).length} answered.${given}${warning}`;
  }

  function store() {
    try {
      localStorage.setItem(part.dataset.key, JSON.stringify(state));
    } catch {
      warning = " This browser stores nothing, so save before you leave the page.";
    }
  }

  function move(step) {
    const at = state.at + step;
    if (at === questions.length) say("That was the last question. Save the answers with s.");
    if (at < 0 || at === questions.length) return;
    Object.assign(state, { at, shown: Math.max(0, questions[at].targets.indexOf(state.answers[at].yes)) });
  }

  function answer(change) {
    history.push(JSON.stringify(state));
    change(state.answers[state.at]);
  }

  function affirm(target) {
    answer((given) => {
      const holder = state.answers.findIndex((other) => isOneToOne && other !== given && other.yes === target);
      if (holder >= 0) {
        state.answers[holder].yes = null;
        say(`A target has one partner, so your yes to question ${holder + 1} is taken back.`);
      }
      Object.assign(given, { yes: target, no: given.no.filter((other) => other !== target), none: false });
    });
    move(1);
  }

  function save() {
    const rows = [["source", "target", "answer"], ...earlier];
    state.answers.forEach(({ yes, no, none }, at) => {
      const { source } = questions[at];
      rows.push(...no.map((target) => [source, target, "no"]));
      if (yes !== null) rows.push([source, yes, "yes"]);
      if (none) rows.push([source, "", "none"]);
    });
    const line = (row) => row.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(",") + "\r\n";
    const link = document.createElement("a");
    // The byte-order mark tells Excel that this is UTF-8.
    link.href = URL.createObjectURL(new Blob(["\ufeff", ...rows.map(line)], { type: "text/csv" }));
    link.download = "answers.csv";
    link.click();
    say(`Saved ${rows.length - 1} ${rows.length === 2 ? "answer" : "answers"} as answers.csv.`);
  }

  const target = () => questions[state.at].targets[state.shown];
  const choose = (place) => place < questions[state.at].targets.length && (state.shown = place);
  const actions = {
    yes: () => target() !== undefined && affirm(target()),
    no() {
      if (target() === undefined) return;
      answer((given) => {
        given.no = [...new Set([...given.no, target()])];
        if (given.yes === target()) given.yes = null;
      });
      choose(state.shown + 1) || move(1);
    },
    none() {
      answer((given) => Object.assign(given, { yes: null, none: true }));
      move(1);
    },
    clear: () => (history.length ? (state = JSON.parse(history.pop())) : (state.answers[state.at] = blank())),
    back: () => move(-1),
    next: () => move(1),
    save,
  };

  function act(action) {
    say("");
    action();
    store();
    show();
  }

  const keys = { ArrowLeft: actions.back, ArrowRight: actions.next, o: () => typed.focus() };
  for (const button of part.querySelectorAll("[data-action]")) {
    keys[button.getAttribute("aria-keyshortcuts")] = actions[button.dataset.action];
    button.addEventListener("click", () => act(actions[button.dataset.action]));
  }
  for (const article of articles) {
    article.querySelectorAll("button").forEach((button, place) => {
      keys[place + 1] = () => choose(place);
      button.addEventListener("click", () => act(keys[place + 1]));
    });
  }

  document.addEventListener("keydown", (event) => {
    const action = keys[event.key] ?? keys[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input")) return;
    event.preventDefault();
    // Nobody should answer a question that they cannot see.
    const { top } = articles[state.at].getBoundingClientRect();
    if (top < 0 || top > innerHeight - 120) part.parentElement.scrollIntoView();
    else if (!event.repeat || action === actions.back || action === actions.next) act(action);
  });

  typed.addEventListener("keydown", (event) => {
    const name = typed.value.trim();
    if (event.key === "Enter" && name) {
      const offered = questions.flatMap(({ targets }) => targets).find((it) => it === name || it === `'${name}`);
      // The apostrophe keeps a spreadsheet from running or changing it.
      act(() => affirm(offered ?? (/^[\p{L}][^\d]*$/u.test(name) ? name : `'${name}`)));
    } else if (event.key !== "Escape") {
      return;
    }
    typed.value = "";
    typed.blur();
  });

  show();
})();
