// The JSON document that the C++ code in the parent directory writes into the page.
// A "node" is an index into `Program.nodes`, or -1. Arrays "by function" follow `Program.functions`.

/** The index of a file, and two offsets into its text. */
export type SourceRange = [file: number, begin: number, end: number];

export interface ExplorerDocument {
  files: { path: string; text: string }[];
  diagnostics: Diagnostic[];
  /** Absent if the program has errors. */
  program?: Program;
}

export interface Diagnostic {
  severity: "error" | "warning" | "note";
  message: string;
  range: SourceRange | null;
}

export interface Program {
  /** In pre-order. */
  nodes: AstNode[];
  /** `isSelected` is false for a function that --function excludes. */
  functions: { name: string; node: number; isSelected: boolean }[];
  maxNodeCount: number;
  initialTarget: string;
  targets: Target[];
}

export interface AstNode {
  label: string;
  category: "declaration" | "control" | "leaf" | "operation";
  parent: number;
  range: SourceRange | null;
  nameRange?: SourceRange | null;
  role?: string;
  type?: string;
  escapes?: boolean;
  declaration?: number;
}

export interface Target {
  name: string;
  /** By function. */
  frames: Frame[];
  /** -O0 and the optimised level. Empty, like `colorings`, if the program is too large. */
  levels: Level[];
  colorings: Coloring[];
}

export interface TableRow {
  cells: string[];
  declaration: number;
}

export interface FrameTable {
  title: string;
  rows: TableRow[];
}

export interface NonLocalUse extends TableRow {
  node: number;
  /** The function whose frame the links lead to. */
  owner: number;
  links: [functionIndex: number, rowIndex: number][];
}

export interface Frame {
  parent: number;
  hasStaticLink: boolean;
  /** The frame itself, then environments, captured variables, classes and vtables. */
  tables: FrameTable[];
  locals: [name: string, node: number][];
  uses: NonLocalUse[];
}

/** The node of an instruction. For inlined code, also each call that was inlined. */
export type Origin = number | number[];

export interface Listing {
  lines: string[];
  origins: Origin[];
}

export interface Block {
  name: string;
  /** One half-open range of lines for each basic block, with a run-time check between two. */
  lineRanges: [begin: number, end: number][];
  edges: [target: number, label: string][];
}

export interface FunctionIR extends Listing {
  blocks: Block[];
  /** An index into `layouts`, or -1 if the graph is too large. */
  layout: number;
}

/** `lines` has each distinct line once. A step has the first index and the length of each run. */
export interface PassHistory extends Listing {
  steps: { pass: string; loop: string; lineRuns: number[] }[];
}

export interface Layout {
  width: number;
  height: number;
  nodes: [centerX: number, centerY: number, width: number, height: number][];
  /** The points are the coordinates of a sequence of cubic Bézier curves. */
  edges: [from: number, to: number, ...points: number[]][];
}

/**
 * A large object that is encoded separately. Until `SectionLoader` has loaded it, a level has only
 * its `name`, and a colouring its `registerLimit`.
 */
export interface Section {
  sectionIndex: number;
}

/** The arrays other than `layouts` are by function. */
export interface Level extends Section {
  name: string;
  ir: FunctionIR[];
  /** Only for the optimised level of the initial target. */
  passes?: PassHistory[];
  assembly: Listing[];
  layouts: Layout[];
}

export interface LiveValue {
  name: string;
  origin: Origin;
  /** In half rows: the instruction in row R reads and writes its operands at 2R + 1. */
  liveRange: [begin: number, end: number][];
  neighbors: number[];
  moves: number[];
}

export interface ColoringStep {
  kind: "simplify" | "potential-spill" | "select" | "spill";
  value: number;
  description: string;
  register?: [name: string, encoding: number];
}

export interface ColoringIteration extends Listing {
  layout: number;
  foldedCount: number;
  values: LiveValue[];
  steps: ColoringStep[];
}

export interface Coloring extends Section {
  registerLimit: number | null;
  /** By function. */
  functions: ColoringIteration[][];
  layouts: Layout[];
}
