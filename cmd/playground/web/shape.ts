// Checks on data that comes from storage or from a link.

import type { Span, State } from "./protocol";

export type Check<T> = (value: unknown) => value is T;

export const isString = (value: unknown): value is string => typeof value === "string";

export const isNumber = (value: unknown): value is number => typeof value === "number";

export function listOf<T>(check: Check<T>): Check<T[]> {
  return (value): value is T[] => Array.isArray(value) && value.every(check);
}

export function optional<T>(check: Check<T>): Check<T | undefined> {
  return (value): value is T | undefined => value === undefined || check(value);
}

/** Returns a check for an object that has these fields, and no others. */
export function objectOf<T>(fields: { [K in keyof T]-?: Check<T[K]> }): Check<T> {
  const checks = new Map(Object.entries<Check<unknown>>(fields));
  return (value): value is T => {
    if (typeof value !== "object" || value === null || Array.isArray(value)) {
      return false;
    }
    const given = new Map(Object.entries(value));
    return [...given.keys(), ...checks.keys()].every((name) => checks.get(name)?.(given.get(name)));
  };
}

export const isSpan = objectOf<Span>({ text: isString, style: optional(isString) });

export const isState = objectOf<State>({
  definitions: optional(isString),
  settings: optional(listOf(isString)),
  last: optional(isString),
  sheet: optional(isString),
  exercise: optional(isString),
  given: optional(listOf(isString)),
});
