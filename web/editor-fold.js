// Folds a script's set-up into one line, until the reader opens it or something in it matters.
/** @import { Marks } from "#types/Marks.js" */
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, WidgetType } from "@codemirror/view";

const unfold = StateEffect.define();

class FoldButton extends WidgetType {
  /** @param {string} label */
  constructor(label) {
    super();
    this.label = label;
  }

  /** @param {FoldButton} other */
  eq(other) {
    return other.label === this.label;
  }

  /** @param {EditorView} view */
  toDOM(view) {
    const button = Object.assign(document.createElement("span"), { className: "fold", textContent: this.label });
    button.addEventListener("click", () => view.dispatch({ effects: unfold.of(null) }));
    return button;
  }
}

/** @param {StateField<Marks>} marksField */
export function foldSetUp(marksField) {
  const isOpened = StateField.define({
    create: () => false,
    update(wasOpened, change) {
      const [before, now] = [change.startState, change.state].map((state) => state.field(marksField).set_up);
      const caret = change.newDoc.lineAt(change.newSelection.main.from).number;
      // Nobody types into lines that they cannot see, or has lines folded under their hands.
      const isByHand = ["input", "delete"].some((event) => change.isUserEvent(event));
      if (isByHand || (change.isUserEvent("select") && caret <= (now?.lines ?? 0))) return true;
      const isAnotherScript = change.docChanged && before?.lines !== now?.lines;
      return change.effects.some((effect) => effect.is(unfold)) || (wasOpened && !isAnotherScript);
    },
  });
  const fold = EditorView.decorations.compute([marksField, isOpened, "doc"], (state) => {
    const { set_up: setUp, current, mistake, made } = state.field(marksField);
    if (!setUp || state.field(isOpened) || setUp.lines >= state.doc.lines) return Decoration.none;
    if (mistake || current <= setUp.lines || made.some((line) => line <= setUp.lines)) return Decoration.none;
    return Decoration.set(
      Decoration.replace({ widget: new FoldButton(setUp.label) }).range(0, state.doc.line(setUp.lines).to),
    );
  });
  return [isOpened, fold];
}
