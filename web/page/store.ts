// The user's strategies: kept in the browser, and packed into links.

import { tell } from "./dom.ts";

/** Each has a key of its own, so that two tabs never overwrite each other's other strategies. */
const PREFIX = "rps-lab.strategy.";
const VERSION = 1;
export const LINK = "#strategy=";
export const LONGEST_NAME = 60;

export interface Strategy {
  key: string;
  name: string;
  text: string;
}

export const strategies: Strategy[] = [];
const unsaved = new Set<Strategy>();

function pack({ name, text }: Strategy): string {
  return JSON.stringify({ version: VERSION, name, text });
}

function unpack(packed: string): Omit<Strategy, "key"> {
  const { version, name, text } = JSON.parse(packed);
  if (version !== VERSION || typeof name !== "string" || typeof text !== "string") {
    throw new Error("not a strategy");
  }
  return { name, text };
}

export function load(): void {
  let keys: string[] = [];
  try {
    keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  } catch {
    tell("message", "This browser keeps nothing for this page. Download your strategies before you leave.");
  }
  for (const key of keys.sort()) {
    try {
      strategies.push({ key, ...unpack(localStorage.getItem(key) ?? "") });
    } catch {
      tell("message", "A saved strategy is damaged, or is from a newer page. It has been left as it is.");
    }
  }
}

export function save(strategy: Strategy): void {
  try {
    localStorage.setItem(strategy.key, pack(strategy));
    unsaved.delete(strategy);
  } catch {
    unsaved.add(strategy);
  }
  warnOfUnsaved();
}

function warnOfUnsaved(): void {
  const names = [...unsaved].map(({ name }) => name).join(", ");
  tell("unsaved", names && `Not saved: ${names}. The browser's storage is full or off. Download before you leave.`);
  window.onbeforeunload = names ? (event): void => event.preventDefault() : null;
}

/** `wanted`, with a number after it if another strategy has that name. */
export function freeName(wanted: string, owner?: Strategy): string {
  const base = wanted.trim().slice(0, LONGEST_NAME) || "mine";
  let name = base;
  for (let number = 2; strategies.some((other) => other !== owner && other.name === name); number++) {
    name = `${base} ${number}`;
  }
  return name;
}

/** It is not saved yet. */
export function add(name: string, text: string): Strategy {
  const strategy = { key: `${PREFIX}${Date.now()}.${Math.random()}`, name: freeName(name), text };
  strategies.push(strategy);
  return strategy;
}

export function remove(strategy: Strategy): void {
  strategies.splice(strategies.indexOf(strategy), 1);
  unsaved.delete(strategy);
  warnOfUnsaved();
  try {
    localStorage.removeItem(strategy.key);
  } catch {
    // With no storage there is nothing to remove.
  }
}

/** In URL-safe Base64, which mail and chat programs leave whole. */
export function linkTo(strategy: Strategy): string {
  const bytes = Array.from(new TextEncoder().encode(pack(strategy)), (byte) => String.fromCharCode(byte));
  const encoded = btoa(bytes.join("")).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return location.href.split("#")[0] + LINK + encoded;
}

/** Throws if the link is damaged. A strategy that is here already is not added again. */
export function addFromLink(hash: string): Strategy {
  const bytes = atob(hash.slice(LINK.length).replaceAll("-", "+").replaceAll("_", "/"));
  const packed = new TextDecoder("utf-8", { fatal: true }).decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)));
  const { name, text } = unpack(packed);
  return strategies.find((known) => known.text === text && known.name.startsWith(name)) ?? add(name, text);
}
