// The page: what is shown, and what each control does.
import { Checker } from "./checker.js";
import * as draw from "./draw.js";
import { Editor } from "./editor.js";

const $ = (id) => document.getElementById(id);
const stride = 100_000; // the steps of a run between two pictures

const checker = await Checker.load().catch((error) => {
  $("verdict").textContent = `The checker cannot be loaded: ${error.message}`;
  throw error;
});
const { examples } = await checker.ask({ do: "examples" });
const examplesOf = (language) => examples.filter((e) => e.language === language);

const editor = new Editor($("editor"), "Program", (edited) => {
  if (edited) remember();
  if (edited || view() === "types") refresh();
});
const assembly = new Editor($("assembly"), "Typed assembly");
assembly.open("tal");

let assemblyView = "types"; // or run
let step = 0;
let running = false;
let judged = false; // the verdict is that of the present text
let rememberTimer;

function view() {
  return { tal: assemblyView, sequent: "proof" }[editor.language] ?? "compiled";
}

function ask(request) {
  const { text, language } = editor;
  return checker.ask({ text, language, machine: $("dialect").value, ...request });
}

// Checking.

async function refresh() {
  setRunning(false);
  judged = false;
  document.body.ariaBusy = true;
  const reply = await ask({ do: { proof: "prove", compiled: "compile" }[view()] ?? "check", line: editor.line });
  if (!reply) return;
  judged = true;
  document.body.ariaBusy = false;
  report(reply);
  switch (view()) {
    case "types":
      $("types").replaceChildren(...(reply.status === 2 ? [draw.hint("The picture returns once the text can be read.")] : draw.steps(reply.steps)));
      break;
    case "run":
      seek(0);
      break;
    case "proof":
      $("proof").replaceChildren(...(reply.proof ? draw.proof(reply.proof) : [draw.hint("Write a sequent: x:N || F |- G.")]));
      for (const tree of $("proof").querySelectorAll(".tree")) tree.scrollLeft = (tree.scrollWidth - tree.clientWidth) / 2;
      break;
    case "compiled":
      assembly.text = reply.assembly ?? "";
      $("output").textContent = "";
      $("open").disabled = $("execute").disabled = !reply.assembly;
  }
}

function report({ status, verdict, diagnostics = [] }) {
  $("verdict").textContent = verdict;
  $("verdict").dataset.status = status;
  $("diagnostics").replaceChildren(...diagnostics.map((d) => draw.diagnostic(d, (line, column) => editor.goTo(line, column))));
  editor.underline(diagnostics);
}

// Running.

function setRunning(now) {
  running = now;
  $("continue").textContent = $("execute").textContent = now ? "Stop" : "Run";
}

// advance returns the machine after a request, if that is still wanted.
async function advance(request) {
  const reply = judged && await ask({ do: "step", ...request });
  if (!reply) return;
  const { machine } = reply;
  step = machine?.step ?? 0;
  $("machine").replaceChildren(...(machine ? draw.machine(machine) : [draw.hint(reply.verdict)]));
  $("back").disabled = $("restart").disabled = step === 0;
  $("step").disabled = $("to-cursor").disabled = $("continue").disabled = !machine || machine.done;
  editor.mark(machine?.line ?? 0);
  if (!machine || machine.done || machine.line === request.line) setRunning(false);
  return machine;
}

function seek(to) {
  setRunning(false);
  step = Math.max(to, 0);
  advance({ from: step });
}

async function runTo(line) {
  setRunning(judged);
  while (running && await advance({ from: step, steps: stride, line }));
}

async function execute() {
  if (!judged) return;
  setRunning(true);
  const reply = await ask({ do: "run" });
  if (!reply) return;
  setRunning(false);
  $("output").textContent = reply.status ? reply.verdict : reply.output ?? "(no output)";
}

// Choosing what is shown.

function show() {
  for (const node of document.querySelectorAll("[data-shown-in]")) node.hidden = !node.dataset.shownIn.split(" ").includes(view());
  for (const tab of document.querySelectorAll("nav button")) tab.ariaPressed = [editor.language, view()].includes(tab.value);
  editor.mark(0);
  refresh();
}

function open(language, text) {
  editor.open(language, examplesOf(language)[0].text);
  if (text != null) editor.text = text;
  $("examples").replaceChildren(new Option("Examples"), ...examplesOf(language).map((e) => new Option(e.name)));
  remember();
  show();
}

// Links. The program is in the fragment, which browsers send to no server.

function link() {
  const fields = new URLSearchParams({ [editor.language]: editor.text });
  if (view() === "proof") fields.set("machine", $("dialect").value);
  return new URL(`#${fields}`, location).href;
}

function remember() {
  $("link").textContent = "Copy link";
  clearTimeout(rememberTimer);
  rememberTimer = setTimeout(() => history.replaceState(null, "", link()), 400);
}

function follow(address) {
  const fields = new URLSearchParams(new URL(address).hash.slice(1));
  const language = [...fields.keys()].find((key) => examplesOf(key).length > 0) ?? "tal";
  $("dialect").selectedIndex = Math.max([...$("dialect").options].findIndex((o) => o.value === fields.get("machine")), 0);
  open(language, fields.get(language));
}

async function copyLink() {
  history.replaceState(null, "", link());
  try {
    await navigator.clipboard.writeText(link());
    $("link").textContent = "Copied";
  } catch {
    $("link").textContent = "Copy the address bar";
  }
}

for (const tab of $("languages").children) tab.onclick = () => open(tab.value);
for (const tab of $("views").children) {
  tab.onclick = () => {
    assemblyView = tab.value;
    show();
  };
}
$("examples").onchange = ({ target }) => {
  editor.text = examplesOf(editor.language)[target.selectedIndex - 1].text;
  target.selectedIndex = 0;
};
$("dialect").onchange = () => {
  remember();
  refresh();
};
$("link").onclick = copyLink;
$("restart").onclick = () => seek(0);
$("back").onclick = () => seek(step - 1);
$("step").onclick = () => seek(step + 1);
$("to-cursor").onclick = () => runTo(editor.line);
$("continue").onclick = () => running ? setRunning(false) : runTo();
$("execute").onclick = () => running ? refresh() : execute();
$("open").onclick = () => open("tal", assembly.text);
onhashchange = ({ newURL }) => follow(newURL); // remember may have replaced the location by now
follow(location.href);
