// Decodes the document. Its first line has the source, the AST and the frames, and each further line
// one section. The page opens as soon as the sections of its first view are loaded.
import type { ExplorerDocument, Section } from "./document.ts";
import { getItem } from "./dom.ts";
import type { Model } from "./model.ts";
import type { ViewState } from "./state.ts";

/** Decodes JSON that is compressed with zlib and encoded in Base64. */
function decodeJson(base64: string): Promise<unknown> {
  const stream = new Blob([Uint8Array.fromBase64(base64)]).stream();
  return new Response(stream.pipeThrough(new DecompressionStream("deflate"))).json();
}

/** Returns the sections that the panes of `state` read. */
export function findRequiredSections({ targets, data }: Model, state: ViewState): Section[] {
  const { levels = [], colorings = [] } = targets[state.targetIndex] ?? {};
  const initialTarget = targets.find(({ name }) => name === data.program?.initialTarget);
  const sections = {
    stages: [
      levels[state.levelIndex],
      state.panes.includes("ir") ? levels[0] : undefined,
      state.panes.includes("optimized-ir") ? levels[1] : undefined,
    ],
    passes: [initialTarget?.levels[1]],
    registers: [colorings[state.coloringIndex]],
  };
  return sections[state.view].filter((section) => section !== undefined);
}

export class SectionLoader {
  private readonly lines: string[];
  private readonly promises = new Map<Section, Promise<void>>();
  private readonly loadedSections = new Set<Section>();

  constructor(text: string) {
    this.lines = text.split("\n");
  }

  async loadDocument(): Promise<ExplorerDocument> {
    return (await decodeJson(getItem(this.lines, 0))) as ExplorerDocument;
  }

  isLoaded(section: Section): boolean {
    return this.loadedSections.has(section);
  }

  /** Adds the missing properties to `section`. */
  loadSection(section: Section): Promise<void> {
    const promise =
      this.promises.get(section) ??
      decodeJson(getItem(this.lines, section.sectionIndex + 1)).then((properties) => {
        this.loadedSections.add(Object.assign(section, properties));
      });
    this.promises.set(section, promise);
    return promise;
  }
}
