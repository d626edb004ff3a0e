// CodeMirror, as the page uses it.
import * as cm from "./generated/codemirror.js";
import { syntax } from "./syntax.js";

const setMark = cm.StateEffect.define();

// mark highlights the line that runs next.
const mark = cm.StateField.define({
  create: () => cm.Decoration.none,
  update: (old, change) => change.effects.find((e) => e.is(setMark))?.value ?? old.map(change.changes),
  provide: (field) => cm.EditorView.decorations.from(field),
});

// An Editor keeps a text, with its history, for each language. Without onChange it is read-only.
export class Editor {
  #view;
  #extensions;
  #drafts = new Map();
  language;

  constructor(parent, label, onChange) {
    this.#view = new cm.EditorView({ parent });
    this.#extensions = [
      cm.lineNumbers(),
      cm.syntaxHighlighting(cm.classHighlighter),
      cm.EditorView.contentAttributes.of({ "aria-label": label }),
      cm.EditorState.readOnly.of(!onChange),
      onChange ? [
        mark, cm.history(), cm.bracketMatching(), cm.highlightActiveLine(),
        cm.keymap.of([...cm.defaultKeymap, ...cm.historyKeymap]),
        cm.EditorView.updateListener.of((u) => {
          const before = u.startState.doc.lineAt(u.startState.selection.main.head).number;
          if (u.docChanged || before !== this.line) onChange(u.docChanged);
        }),
      ] : cm.EditorView.lineWrapping,
    ];
  }

  get text() {
    return this.#view.state.doc.toString();
  }

  // Setting the text can be undone.
  set text(insert) {
    if (insert === this.text) return;
    const changes = { from: 0, to: this.#view.state.doc.length, insert };
    this.#view.dispatch({ changes, selection: { anchor: 0 }, scrollIntoView: true });
  }

  get line() {
    const { doc, selection } = this.#view.state;
    return doc.lineAt(selection.main.head).number;
  }

  // open returns to a language's text, which is doc at first.
  open(language, doc = "") {
    this.#drafts.set(this.language, this.#view.state);
    this.language = language;
    const extensions = [this.#extensions, syntax[language]];
    this.#view.setState(this.#drafts.get(language) ?? cm.EditorState.create({ doc, extensions }));
  }

  // The checker counts columns in characters, and CodeMirror in UTF-16 units.
  #offset(number, column) {
    const { doc } = this.#view.state;
    const line = doc.line(Math.min(Math.max(number, 1), doc.lines));
    return line.from + [...line.text].slice(0, Math.max(column - 1, 0)).join("").length;
  }

  goTo(line, column) {
    this.#view.dispatch({ selection: { anchor: this.#offset(line, column) }, scrollIntoView: true });
    this.#view.focus();
  }

  underline(diagnostics) {
    const { state } = this.#view;
    this.#view.dispatch(cm.setDiagnostics(state, diagnostics.map(({ line, column, endLine, endColumn, severity, message }) => {
      const from = this.#offset(line, column);
      const to = endLine ? this.#offset(endLine, endColumn) : state.wordAt(from)?.to ?? from;
      return { from, to, severity, message };
    })));
  }

  // mark highlights a line and scrolls the editor, but not the page, to it. Line 0 is none.
  mark(line) {
    const from = this.#offset(line, 1);
    const marks = line ? [cm.Decoration.line({ class: "next" }).range(from)] : [];
    this.#view.dispatch({ effects: setMark.of(cm.Decoration.set(marks)) });
    const { top, bottom } = this.#view.lineBlockAt(from), scroller = this.#view.scrollDOM;
    if (line && (top < scroller.scrollTop || bottom + 16 > scroller.scrollTop + scroller.clientHeight)) {
      scroller.scrollTop = top - scroller.clientHeight / 2;
    }
  }
}
