"""Formats the results of tools/bench/run as a Markdown table and as an SVG bar chart."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from statistics import geometric_mean

from measurement import Measurement


@dataclass(frozen=True)
class BenchmarkResult:
    category: str
    name: str
    measurements: dict[str, Measurement]  # The keys are "dtiger", "C" and optionally "OCaml".

    @property
    def time_ratio(self) -> float:
        return self.measurements["dtiger"].cpu_seconds / self.measurements["C"].cpu_seconds

    @property
    def ocaml_time_ratio(self) -> float | None:
        ocaml = self.measurements.get("OCaml")
        return self.measurements["dtiger"].cpu_seconds / ocaml.cpu_seconds if ocaml else None


def group_results(results: list[BenchmarkResult]) -> dict[str, list[BenchmarkResult]]:
    ordered = sorted(results, key=lambda result: (result.category, result.name))
    return {category: list(group)
            for category, group in groupby(ordered, key=lambda result: result.category)}


def compute_mean_ratio(results: list[BenchmarkResult]) -> float:
    return geometric_mean(result.time_ratio for result in results)


def format_mean_row(category: str, results: list[BenchmarkResult]) -> str:
    mean_ratio = compute_mean_ratio(results)
    ocaml_ratios = [result.ocaml_time_ratio for result in results if result.ocaml_time_ratio]
    # A mean of only some results would not be comparable with `mean_ratio`.
    is_complete = len(ocaml_ratios) == len(results)
    ocaml_mean = f"**{geometric_mean(ocaml_ratios):.2f}**" if is_complete else ""
    return (f"| **geometric mean** | **{category}** | | | **{mean_ratio:.2f}** | | {ocaml_mean} "
            "| | |")


def format_result_row(result: BenchmarkResult) -> str:
    dtiger, c = result.measurements["dtiger"], result.measurements["C"]
    ocaml = result.measurements.get("OCaml")
    ocaml_seconds = f"{ocaml.cpu_seconds:.3f}" if ocaml else ""
    ocaml_ratio = f"{result.ocaml_time_ratio:.2f}" if ocaml else ""
    return (f"| {result.name} | {result.category} | {dtiger.cpu_seconds:.3f} "
            f"| {c.cpu_seconds:.3f} | {result.time_ratio:.2f} | {ocaml_seconds} | {ocaml_ratio} "
            f"| {dtiger.peak_megabytes:.0f} | {c.peak_megabytes:.0f} |")


def format_table(results: list[BenchmarkResult]) -> Iterator[str]:
    yield ("| program | class | dtiger, s | C, s | dtiger / C | OCaml, s | dtiger / OCaml "
           "| dtiger, MB | C, MB |")
    yield "| --- | --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: |"
    for category, group in group_results(results).items():
        yield from map(format_result_row, group)
        yield format_mean_row(category, group)
    yield format_mean_row("all", results)


def format_label(x: float, y: int, text: str, attributes: str = "") -> str:
    return f"<text x='{int(x)}' y='{y}' {attributes}>{text}</text>"


def format_chart(results: list[BenchmarkResult]) -> str:
    """Returns a chart with one bar per result, and a dashed line at the time ratio 1."""
    left_margin, max_bar_width = 110, 470
    scale = max_bar_width / max(1, *(result.time_ratio for result in results))
    y = 24
    title = "CPU time of dtiger's code relative to C (shorter is faster)"
    elements = [format_label(10, y, title, "font-size='15'")]
    for category, group in group_results(results).items():
        y += 30
        heading = f"{category}: {compute_mean_ratio(group):.2f}"
        elements.append(format_label(10, y, heading, "font-weight='bold'"))
        for result in group:
            y += 20
            width = result.time_ratio * scale
            elements += [
                format_label(left_margin - 8, y, result.name, "text-anchor='end'"),
                f"<rect x='{left_margin}' y='{y - 12}' width='{int(width)}' height='15'"
                " fill='#e8871e'/>",
                format_label(left_margin + width + 5, y, f"{result.time_ratio:.2f}")]
    baseline_x = int(left_margin + scale)
    return "\n".join([
        f"<svg xmlns='http://www.w3.org/2000/svg' width='640' height='{y + 20}'"
        " font-family='sans-serif' font-size='13'>",
        "<rect width='100%' height='100%' fill='white'/>",
        *elements,
        f"<path d='M{baseline_x} 56V{y + 8}' stroke='#555' stroke-dasharray='4'/>",
        format_label(baseline_x, 50, "C", "text-anchor='middle'"),
        "</svg>\n"])
