// Files that the user chooses or drops.

import { signal } from "@preact/signals";
import type { ComponentChildren, JSX, TargetedEvent } from "preact";
import { messageOf } from "../engine/ask.ts";
import { notify } from "../store/notices.ts";
import { openUploads } from "../store/opening.ts";
import { place } from "../store/place.ts";
import type { Upload } from "../store/uploads.ts";

type OnUpload = (uploads: Upload[]) => Promise<void>;

async function hand(uploads: Promise<Upload[]> | Upload[], onUpload: OnUpload): Promise<void> {
  try {
    const given = await uploads;
    given.length > 0 && (await onUpload(given));
  } catch (error) {
    notify(`The files could not be opened. ${messageOf(error)}`);
  }
}

async function within(entry: FileSystemEntry, path: string): Promise<Upload[]> {
  if (entry.isFile) {
    return [[path, await new Promise<File>((found, failed) => (entry as FileSystemFileEntry).file(found, failed))]];
  }
  const [reader, uploads]: [FileSystemDirectoryReader, Upload[]] = [
    (entry as FileSystemDirectoryEntry).createReader(),
    [],
  ];
  // A folder is listed a part at a time, until a part is empty.
  for (;;) {
    const part = await new Promise<FileSystemEntry[]>((found, failed) => reader.readEntries(found, failed));
    if (part.length === 0) {
      return uploads;
    }
    for (const inner of part) {
      uploads.push(...(await within(inner, path ? `${path}/${inner.name}` : inner.name)));
    }
  }
}

/** If a single folder is dropped, it is treated as the whole class, not as one student's folder. */
async function dropped({ items }: DataTransfer): Promise<Upload[]> {
  const all = [...items].filter(({ kind }) => kind === "file");
  const uploadsOf = (item: DataTransferItem): Promise<Upload[]> | Upload[] => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? within(entry, all.length > 1 ? entry.name : "") : file ? [[file.name, file]] : [];
  };
  return (await Promise.all(all.map(uploadsOf))).flat();
}

interface PickerProps {
  label: string;
  /** What a screen reader says, if the label alone is not enough. */
  name?: string;
  onUpload: OnUpload;
  takes?: "a file" | "files" | "a folder";
}

export function Picker({ label, name, onUpload, takes = "files" }: PickerProps): JSX.Element {
  const onChange = async ({ currentTarget }: TargetedEvent<HTMLInputElement>): Promise<void> => {
    const pathOf = (file: File): string => file.webkitRelativePath.replace(/^[^/]*\//, "") || file.name;
    const uploads = Array.from(currentTarget.files ?? [], (file): Upload => [pathOf(file), file]);
    await hand(uploads, onUpload);
    // Otherwise the same file, corrected, could not be chosen again.
    currentTarget.value = "";
  };
  const folder = takes === "a folder" ? { webkitdirectory: true } : {};
  return (
    <label class="picker">
      {label}
      <input
        class="unseen"
        aria-label={name}
        type="file"
        multiple={takes !== "a file"}
        onChange={onChange}
        {...folder}
      />
    </label>
  );
}

/** Whether files are being dragged where they would join the class. */
const isOverClass = signal(false);

/** Files can be dropped anywhere on the page. The browser would otherwise open them in its place. */
export function acceptDrops(): void {
  const onDrag = (event: DragEvent): void => {
    if (event.dataTransfer?.types.includes("Files")) {
      event.preventDefault();
      event.stopPropagation();
      const isForClass = place.value === "tournament" || Boolean((event.target as Element).closest?.(".drop"));
      isOverClass.value = isForClass && event.type === "dragover";
      event.type === "drop" && hand(dropped(event.dataTransfer), (uploads) => openUploads(uploads, isForClass));
    }
  };
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    addEventListener(type, onDrag, { capture: true });
  }
}

export function DropZone({ children }: { children: ComponentChildren }): JSX.Element {
  return <div class={isOverClass.value ? "drop over" : "drop"}>{children}</div>;
}
