// What `console.log` prints. It follows Node.js for text, numbers, and short arrays and objects.

const DEEPEST = 2;

function shown(value: unknown, depth: number): string {
  if (typeof value === "string") {
    return depth === 0 ? value : `'${value}'`;
  }
  if (typeof value === "function") {
    return `[Function: ${value.name}]`;
  }
  if (typeof value !== "object" || value === null || value instanceof Error) {
    return Object.is(value, -0) ? "-0" : typeof value === "bigint" ? `${value}n` : String(value);
  }
  if (depth > DEEPEST) {
    return Array.isArray(value) ? "[Array]" : "[Object]";
  }
  const [start, end, items] = Array.isArray(value)
    ? ["[", "]", value.map((item) => shown(item, depth + 1))]
    : ["{", "}", Object.entries(value).map(([key, item]) => `${key}: ${shown(item, depth + 1)}`)];
  return items.length > 0 ? `${start} ${items.join(", ")} ${end}` : start + end;
}

export function format(values: unknown[]): string {
  const [first, ...others] = values;
  if (typeof first !== "string" || others.length === 0) {
    return values.map((value) => shown(value, 0)).join(" ");
  }
  const filled = first.replace(/%[sdif%]/g, (mark) => {
    if (mark === "%%" || others.length === 0) {
      return mark === "%%" ? "%" : mark;
    }
    const value = others.shift();
    return shown(mark === "%s" ? value : mark === "%i" ? parseInt(String(value), 10) : Number(value), 0);
  });
  return [filled, ...others.map((value) => shown(value, 0))].join(" ");
}
