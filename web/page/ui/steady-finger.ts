// Keeps a button from being pressed only because it has arrived under a finger that was pressing another.

const CONTROLS = "button, a[href], summary, .picker";
/** The finger counts as still pressing until it has rested for this long. */
const REST_MS = 600;
const NEAR_PIXELS = 24;

let finger: { x: number; y: number; control: Element; timer?: ReturnType<typeof setTimeout> } | undefined;
const guarded = new Set<Element>();

function release(): void {
  clearTimeout(finger?.timer);
  for (const control of guarded) {
    control.removeAttribute("data-arriving");
  }
  guarded.clear();
  finger = undefined;
}

/** The style sheet lets the pointer pass through what is marked here. The keyboard is not affected. */
function guard(): void {
  const control = finger && document.elementFromPoint(finger.x, finger.y)?.closest(CONTROLS);
  if (control && control !== finger?.control) {
    control.setAttribute("data-arriving", "");
    guarded.add(control);
  }
}

function onClick({ clientX: x, clientY: y, target, detail }: MouseEvent): void {
  // A click that has come from the keyboard, or from a label, has no `detail`.
  if (detail === 0) {
    return;
  }
  const control = (target as Element).closest(CONTROLS);
  if (!finger || Math.hypot(x - finger.x, y - finger.y) > NEAR_PIXELS) {
    release();
    finger = control ? { x, y, control } : undefined;
  }
  if (finger) {
    clearTimeout(finger.timer);
    finger = { ...finger, x, y, timer: setTimeout(release, REST_MS) };
  }
}

export function keepFingerSteady(root: Element): void {
  addEventListener("click", onClick, { capture: true });
  addEventListener("scroll", guard, { capture: true });
  new MutationObserver(guard).observe(root, { childList: true, subtree: true, attributeFilter: ["inert", "class"] });
}
