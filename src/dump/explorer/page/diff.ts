// Compares two sequences of lines with Hunt and Szymanski's longest common subsequence, which takes
// about n log n time because most lines of IR are unique.
import { findPartitionPoint, getItem } from "./dom.ts";

/** `index` refers to the old sequence for a removed line, and otherwise to the new one. */
export interface DiffLine {
  change: "removed" | "added" | "kept";
  index: number;
}

interface Match {
  oldIndex: number;
  newIndex: number;
  previous: Match | undefined;
}

function findCommonLines(oldLines: string[], newLines: string[]): Match[] {
  const newIndices = Map.groupBy(newLines.keys(), (index) => getItem(newLines, index));
  // For each length, the common subsequence of that length that ends earliest in `newLines`.
  const tails: Match[] = [];
  oldLines.forEach((line, oldIndex) => {
    for (const newIndex of newIndices.get(line)?.toReversed() ?? []) {
      const length = findPartitionPoint(tails, (tail) => tail.newIndex < newIndex);
      if (tails[length]?.newIndex !== newIndex)
        tails[length] = { oldIndex, newIndex, previous: tails[length - 1] };
    }
  });
  const matches: Match[] = [];
  for (let match = tails.at(-1); match; match = match.previous) matches.push(match);
  return matches.reverse();
}

export function diffLines(oldLines: string[], newLines: string[]): DiffLine[] {
  const result: DiffLine[] = [];
  let [oldIndex, newIndex] = [0, 0];
  const addChanges = (oldEnd: number, newEnd: number): void => {
    for (; oldIndex < oldEnd; oldIndex++) result.push({ change: "removed", index: oldIndex });
    for (; newIndex < newEnd; newIndex++) result.push({ change: "added", index: newIndex });
  };
  for (const match of findCommonLines(oldLines, newLines)) {
    addChanges(match.oldIndex, match.newIndex);
    result.push({ change: "kept", index: newIndex++ });
    oldIndex++;
  }
  addChanges(oldLines.length, newLines.length);
  return result;
}
