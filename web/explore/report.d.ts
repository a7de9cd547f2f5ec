// What the search gives. src/explore/report.rs and docs/explore.md say what each field means.

export type Fault =
  "crash" | "stall" | "failed-commit" | "lost-ack" | "exception" | "poison" | "refused-send" | "lost-leader";
export type Property = "nothing-lost" | "no-repeat" | "order-kept" | "no-phantom" | "lag-reaches-zero";
export type Answer = "fails" | "holds" | "not-finished";

export interface Bounds {
  faults: Fault[];
  max_faults: number;
  records: number;
  spare: string[];
  properties: Property[];
  max_states: number;
}

export interface Outline {
  script: string;
  derived: string | null;
  bounds: Bounds;
  services: string[];
  routes: number;
}

export interface Mend {
  services: string[];
  setting: string;
  script: string;
  breaks: Property[];
  sentence: string;
}

export interface Failure {
  service: string;
  values: string[];
  faults: Fault[];
  script: string;
  fatal_step: number;
  story: string[];
  fatal_in_story: number;
  mends: Mend[] | null;
  undecided_mends: number;
}

export interface Finding {
  property: Property;
  title: string;
  answer: Answer;
  sentence: string;
  failure: Failure | null;
}

export interface Report {
  answer: Answer;
  bounds: Bounds;
  states: number;
  summary: string;
  notes: string[];
  left_out: string[];
  design: string;
  is_derived: boolean;
  properties: Finding[];
}
