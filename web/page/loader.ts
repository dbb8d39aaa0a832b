// Unpacks the page's script and runs it. Packed, the script takes a third of the space.

import packed from "../../target/web/page.txt";
import { decode } from "./base85.ts";
import { unpacked } from "./engine/gzip.ts";

unpacked(decode(packed))
  .text()
  .then((textContent) => document.body.append(Object.assign(document.createElement("script"), { textContent })));
