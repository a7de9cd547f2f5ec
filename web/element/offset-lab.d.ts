/** Where a figure stands. */
export interface OffsetLabState {
  /** 0 is the empty world. */
  step: number;
  /** Counting from 1, while a step with several parts is not over. */
  part?: number;
  /** The number of the last step. */
  steps: number;
  /** What the step did, in the figure's language. The wording may change. */
  sentence: string;
  playing: boolean;
}

export interface OffsetLabEventMap {
  /** The figure has been drawn. */
  "offsetlab-ready": CustomEvent<OffsetLabState>;
  /** The step, the script or the playing changed, by the reader's hand or the article's. */
  "offsetlab-change": CustomEvent<OffsetLabState>;
  /** The figure could not be loaded, or its script has a mistake. */
  "offsetlab-error": CustomEvent<{ message: string }>;
  /** The reader of a lesson has answered a prediction. `part` counts from 1, and `option` from 0. */
  "offsetlab-answer": CustomEvent<{ lesson: string; part: number; option: number; right: boolean }>;
  /** A lesson's goal has been met, or a check has found that it is not. */
  "offsetlab-goal": CustomEvent<{ lesson: string; met: boolean }>;
}

/** `<offset-lab>`. Each method first loads the figure if need be, and rejects with an Error that says what is wrong. */
export class OffsetLabElement extends HTMLElement {
  /** Undefined until the figure has been drawn. */
  readonly state: OffsetLabState | undefined;
  /** The script with any lines that the reader added. Undefined until the figure has been drawn. */
  readonly script: string | undefined;
  /** Replaces the script and shows `step`, by default the last. */
  load(script: string, step?: number, part?: number): Promise<void>;
  go(step: number, part?: number): Promise<void>;
  next(): Promise<void>;
  back(): Promise<void>;
  /** A figure plays only while it is on the screen. */
  play(): Promise<void>;
  pause(): Promise<void>;
  /** Acts at the current step, as if the reader had typed `line`. */
  run(line: string): Promise<void>;
  /** Answers a query such as `lag notify orders/0` at the current step. */
  ask(query: string): Promise<string>;
}

declare global {
  interface HTMLElementTagNameMap {
    "offset-lab": OffsetLabElement;
  }
  interface GlobalEventHandlersEventMap extends OffsetLabEventMap {}
}
