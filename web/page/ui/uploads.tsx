// Files that the user chooses or drops.

import type { ComponentChildren, JSX, TargetedEvent } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { messageOf } from "../engine/ask.ts";
import type { Upload } from "../store/classes.ts";
import { notices, notify } from "../store/place.ts";

type OnUpload = (uploads: Upload[]) => Promise<void>;

async function hand(uploads: Promise<Upload[]> | Upload[], onUpload: OnUpload): Promise<void> {
  notices.value = [];
  try {
    await onUpload(await uploads);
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
  onUpload: OnUpload;
  takes?: "a file" | "files" | "a folder";
}

export function Picker({ label, onUpload, takes = "files" }: PickerProps): JSX.Element {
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
      <input class="unseen" type="file" multiple={takes !== "a file"} onChange={onChange} {...folder} />
    </label>
  );
}

/**
 * While the calling component is shown, files can be dropped anywhere on the page. Returns whether files are being
 * dragged over the page.
 */
export function useDrop(onUpload: OnUpload): boolean {
  const [isOver, setOver] = useState(false);
  // `useEffect` would wait for a later frame. Until then, the browser would open a dropped file in place of the page.
  useLayoutEffect(() => {
    const controller = new AbortController();
    const onDrag = (event: DragEvent): void => {
      if (event.dataTransfer?.types.includes("Files")) {
        event.preventDefault();
        event.stopPropagation();
        setOver(event.type === "dragover");
        event.type === "drop" && hand(dropped(event.dataTransfer), onUpload);
      }
    };
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      addEventListener(type, onDrag, { capture: true, signal: controller.signal });
    }
    return (): void => controller.abort();
  }, [onUpload]);
  return isOver;
}

export function DropZone({ onUpload, children }: { onUpload: OnUpload; children: ComponentChildren }): JSX.Element {
  return <div class={useDrop(onUpload) ? "drop over" : "drop"}>{children}</div>;
}
