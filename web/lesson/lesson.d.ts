// The lesson itself is what src/lesson/mod.rs gives.
import type { Figure } from "#types/Figure.js";
import type { Lesson } from "#types/Lesson.js";

export type { Beat } from "#types/Beat.js";
export type { Goal } from "#types/Goal.js";
export type { Figure, Lesson };

/** What the player needs beside the markup. The goal's figure is the last. */
export interface Plan {
  figures: Figure[];
  goal: { test: string; trial: string[]; solution: Figure } | null;
}

/** How far a reader has come in one lesson, in any language. */
export interface Place {
  /** The furthest stop shown, counting from 0. */
  reached: number;
  /** The option chosen at each stop that has a prediction. */
  answers: Record<number, number>;
  done: boolean;
  /** The reader's script for the goal. */
  work?: string;
  /** Other scripts for it: from another tab, from a file, or from before starting again. */
  attempts?: string[];
}

export type Say = (key: string, ...values: (string | number)[]) => string;

/** A lesson of the site, in one language. */
export interface Entry {
  slug: string;
  lesson: Lesson;
  track: string;
  /** Counting from 1, among `count`. */
  number: number;
  count: number;
  /** A sentence on what real brokers have confirmed of it. */
  checked: string;
  next?: { slug: string; title: string };
}
