import type { Course as CourseFile } from "#types/Course.js";
import type { Lesson, Say } from "../lesson/lesson.js";

export type { CourseFile };

export interface Item {
  id: string;
  lesson: Lesson;
  /** What its progress is stored under. A lesson of the site has the same in every course. */
  key: string;
  /** For each link of a lesson of the host's own, the item or the lesson of the site that it leads to. */
  links: Record<string, string | undefined>;
  /** Of a lesson of the site: what real brokers have confirmed. */
  checked?: string;
}

/** A course with all its lessons, in one language. */
export interface Course extends Omit<CourseFile, "items" | "language"> {
  /** The first part of its addresses. */
  source: string;
  items: Item[];
  say: Say;
  language: string;
  /** The site's address, to which a path is added. */
  root: string;
}

/** Shows one page of a course. It may give something to close when the reader moves on. */
export type View = (main: HTMLElement, course: Course) => Promise<{ close(): void } | undefined>;
