// CodeMirror as the script's editor. The lab keeps the text and its history, and knows the language.
/** @import { Marks } from "#types/Marks.js" */
/** @import { Suggestions } from "#types/Suggestions.js" */
/** @import { Token } from "#types/Token.js" */
import { acceptCompletion, autocompletion, moveCompletionSelection } from "@codemirror/autocomplete";
import { standardKeymap } from "@codemirror/commands";
import { Annotation, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers, ViewPlugin } from "@codemirror/view";
import { foldSetUp } from "./editor-fold.js";

/** Pixels kept in view above and below the current line. */
const ROOM = 110;
/** The `keyCode` of that letter on any layout, and under any input method. */
const Z = 90;
/** A longer line is not coloured. */
const LONGEST_LINE = 5000;

/** Marks a change that the lab has made, and so need not be told of. */
const fromLab = Annotation.define();
/** @type {import("@codemirror/state").StateEffectType<Marks>} */
const setMarks = StateEffect.define();
const marksField = StateField.define({
  create: () => /** @type {Marks} */ ({ current: 0, mistake: null, made: [], set_up: null }),
  update: (marks, { effects }) => effects.find((effect) => effect.is(setMarks))?.value ?? marks,
});

/**
 * @param {EditorView} view
 * @param {(line: string) => Token[]} highlight
 */
function decorate({ state, viewport }, highlight) {
  const { current, mistake, made } = state.field(marksField);
  const ranges = [];
  for (let number = state.doc.lineAt(viewport.from).number; number <= state.doc.lineAt(viewport.to).number; number++) {
    const { from, text } = state.doc.line(number);
    const mark = (/** @type {{ from: number, to: number }} */ span, /** @type {Record<string, string>} */ attributes) =>
      span.from < Math.min(span.to, text.length) &&
      ranges.push(Decoration.mark({ attributes }).range(from + span.from, from + Math.min(span.to, text.length)));
    if (number === mistake?.line) {
      ranges.push(Decoration.line({ class: "wrong" }).range(from));
      mark(mistake, { "aria-invalid": "true", title: mistake.message });
    } else if (!mistake && number >= current) {
      ranges.push(
        Decoration.line(number > current ? { class: "future" } : { attributes: { "aria-current": "step" } }).range(
          from,
        ),
      );
    }
    if (made.includes(number)) ranges.push(Decoration.line({ class: "made" }).range(from));
    if (text.length <= LONGEST_LINE) for (const token of highlight(text)) mark(token, { class: token.kind });
  }
  return Decoration.set(ranges, true);
}

/**
 * Scrolls the editor alone, and never the page that hosts the lab. While someone types, the caret is followed as usual.
 * @param {EditorView} view
 * @param {{ head: number }} target
 */
function scrollInside(view, { head }) {
  const [{ top, bottom }, scroller] = [view.lineBlockAt(head), view.scrollDOM];
  if (view.hasFocus) return false;
  scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, bottom + ROOM - scroller.clientHeight), top - ROOM);
  return true;
}

/**
 * @param {string} before
 * @param {string} after
 * @returns the one stretch that differs, so that the caret and the scroll position outlast the change
 */
function difference(before, after) {
  let [from, kept] = [0, 0];
  const shortest = Math.min(before.length, after.length);
  while (from < shortest && before[from] === after[from]) from++;
  while (kept < shortest - from && before.at(-1 - kept) === after.at(-1 - kept)) kept++;
  return { from, to: before.length - kept, insert: after.slice(from, after.length - kept) };
}

/**
 * @param {HTMLTextAreaElement} area gives its text, its caret, its name and perhaps the focus
 * @param {HTMLElement} parent
 * @param {(text: string, line: number) => void} onEdit
 * @param {(line: number) => void} onMove
 * @param {(isRedo: boolean) => void} onUndo
 * @param {(line: string) => Token[]} highlight
 * @param {(line: string) => Suggestions} complete
 */
export function takeOver(area, parent, onEdit, onMove, onUndo, highlight, complete) {
  let text = area.value;
  /** @type {{ script: string, marks: Marks } | undefined} */
  let pending;
  const undo = (/** @type {boolean} */ isRedo) => {
    onUndo(isRedo);
    return true;
  };
  /** @type {import("@codemirror/autocomplete").CompletionSource} */
  const suggest = ({ state, pos, explicit }) => {
    // CodeMirror asks after a pause, by when the lab may have dropped it.
    if (!view.dom.isConnected) return null;
    const line = state.doc.lineAt(pos);
    const { from, candidates } = complete(line.text.slice(0, pos - line.from));
    const options = candidates.map((label) => ({ label }));
    return explicit || line.from + from < pos ? { from: line.from + from, options, filter: false } : null;
  };
  /** @param {import("@codemirror/view").ViewUpdate} update */
  const tellLab = ({ state, startState, docChanged, transactions }) => {
    const [line, before] = [state, startState].map(({ doc, selection }) => doc.lineAt(selection.main.head).number);
    const did = (/** @type {string} */ event) => transactions.some((each) => each.isUserEvent(event));
    if (transactions.some((each) => each.annotation(fromLab))) return;
    if (docChanged) {
      text = state.doc.toString();
      onEdit(text, line);
    } else if (state.selection.main.empty && (did("select.pointer") || (did("select") && line !== before)))
      onMove(line);
  };
  const view = new EditorView({
    parent,
    doc: text,
    selection: { anchor: area.selectionStart, head: area.selectionEnd },
    extensions: [
      marksField,
      foldSetUp(marksField),
      lineNumbers(),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": area.getAttribute("aria-label") ?? "", tabindex: "0" }),
      ViewPlugin.define(
        (view) => ({
          marks: decorate(view, highlight),
          update({ docChanged, viewportChanged, state, startState }) {
            const hasNewMarks = state.field(marksField) !== startState.field(marksField);
            if (docChanged || viewportChanged || hasNewMarks) this.marks = decorate(view, highlight);
          },
        }),
        { decorations: (plugin) => plugin.marks },
      ),
      EditorView.scrollHandler.of(scrollInside),
      EditorView.updateListener.of(tellLab),
      EditorView.domEventHandlers({
        beforeinput: ({ inputType }) => /^history/.test(inputType) && undo(inputType === "historyRedo"),
        keydown: ({ keyCode, ctrlKey, metaKey, altKey, shiftKey }) =>
          keyCode === Z && (ctrlKey || metaKey) && !altKey && undo(shiftKey),
        // The playground opens a dropped file, and does not put its text at the pointer.
        drop: ({ dataTransfer }) => Boolean(dataTransfer?.files.length),
      }),
      // Enter ends the line unless a completion has been chosen with the arrows.
      autocompletion({ override: [suggest], selectOnOpen: false, icons: false, interactionDelay: 0 }),
      keymap.of([
        {
          key: "Tab",
          run: (view) => acceptCompletion(view) || (moveCompletionSelection(true)(view) && acceptCompletion(view)),
        },
        { key: "Mod-y", run: () => undo(true) },
        ...standardKeymap,
      ]),
    ],
  });
  // As a text area has it, for the failure screen: only the lines in view are in the DOM.
  Object.defineProperty(view.contentDOM, "value", { get: () => pending?.script ?? text });
  if (area.matches(":focus")) view.focus();

  function showPending() {
    if (!pending) return;
    const { script, marks } = pending;
    pending = undefined;
    const change = script === text || view.compositionStarted ? undefined : difference(text, script);
    const changes = view.state.changes(change);
    const doc = changes.apply(view.state.doc);
    const effects = /** @type {StateEffect<unknown>[]} */ ([setMarks.of(marks)]);
    const line = Math.min(Math.max(marks.mistake?.line ?? marks.current, 1), doc.lines);
    // Someone who comes into the editor by keyboard finds the caret on the step that is shown.
    const caret = view.hasFocus
      ? change && change.from + change.insert.length
      : marks.mistake
        ? undefined
        : doc.line(line).to;
    const selection = caret === undefined ? undefined : { anchor: caret };
    if (!view.hasFocus)
      effects.push(EditorView.scrollIntoView(doc.line(Math.min(marks.made.at(-1) ?? line, doc.lines)).from));
    if (change) text = script;
    view.dispatch({
      changes,
      selection,
      effects,
      annotations: fromLab.of(true),
      scrollIntoView: view.hasFocus && Boolean(change),
    });
  }
  view.contentDOM.addEventListener("focus", showPending);

  return {
    /**
     * An update makes the browser lay the page out. So unless someone is typing, it waits until the picture is painted.
     * @param {string} script
     * @param {Marks} marks
     */
    show(script, marks) {
      pending = { script, marks };
      if (view.hasFocus) showPending();
      else requestAnimationFrame(() => setTimeout(showPending));
    },
    destroy() {
      pending = undefined;
      view.destroy();
    },
  };
}
