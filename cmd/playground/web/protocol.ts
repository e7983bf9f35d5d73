// The twins of the types in engine/protocol.go, which explains each field.

export type Desk = "notebook" | "course";

export interface State {
  definitions?: string;
  settings?: string[];
  last?: string;
  sheet?: string;
  exercise?: string;
  given?: string[];
}

export interface Restore {
  desk: Desk;
  state: State;
}

export interface Input {
  desk: Desk;
  text: string;
}

export type Move = { strategy: string } | { redex: number };

export type Request =
  | { restore: Restore }
  | { run: Input }
  | { complete: Input }
  | { step: { text: string; beta: boolean; strategy: string; moves: Move[] } }
  | { flatten: { text: string; search: boolean } }
  | { biggest: number }
  | { put: string }
  | { remove: string }
  | { answer: { text: string; end: boolean } };

export interface Reply {
  output?: Span[];
  point?: number;
  steps?: number;
  ask?: string;
  wrote?: string;
  notice?: string;
  state?: Restore;
  completion?: Completion;
  lesson?: Lesson;
  frame?: Frame;
  form?: Form;
  records?: BiggestRecord[];
  done?: boolean;
}

export interface Span {
  text: string;
  style?: string;
}

export interface Completion {
  prefix: string;
  words?: string[];
}

export interface Frame {
  steps: number;
  size: string;
  pieces: { text?: string; open?: number; close?: boolean }[];
  redexes?: { text: string; rule: string; next?: boolean }[];
  more?: boolean;
  next?: string;
  tree: string;
  lines: { step: number; text: string; rules?: string }[];
  strategies: string[];
}

export interface Form {
  name: string;
  size?: string;
  bound?: boolean;
  log: number;
  text?: string;
  note?: string;
  derivation?: string[];
  cut?: boolean;
}

export interface BiggestRecord {
  n: number;
  exact: string;
  digits?: string;
  witness: string;
}

export interface Lesson {
  sheet?: string;
  exercises?: { name: string; solved: number }[];
  at: number;
  intro?: string[];
  text?: string[];
  givens?: string[];
  demand?: string;
  checks?: string[];
  hints?: string[];
}

// These pass between the page and a worker. Files go as blobs, which cost the page no copying.

export type ToWorker = { packed: string } | { module: WebAssembly.Module } | { request: Request; data?: Blob };

export type FromWorker = { ready: WebAssembly.Module } | { reply: Reply; data?: Blob } | { died: string };
